package dev.footfall.internal.analysis.naming;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.runtime.PlaceNumbers;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.RadixOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct (code object, offset) pairs that a job meets. Thread-safe, so the numbers
 * vary from run to run and must not reach the output.
 */
public final class Places implements PlaceNumbers {
  /** Some places, those of one object together and in order of their offsets. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Sorted(int[] numbers, CodeObject[] objects, long[] offsets) {
    int size() {
      return numbers.length;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean beginsObject(int index) {
      return index == 0 || objects[index] != objects[index - 1];
    }
  }

  /** One piece of code, and the numbers of its offsets. */
  private static final class Code {
    final LongIntHashMap numbers = new LongIntHashMap();

    final int firstPlace;

    CodeObject object;

    /** The copy of a binary that last lost to {@link #object}, so as to compare them only once. */
    @Nullable CodeObject otherCopy;

    Code(int firstPlace, CodeObject object) {
      this.firstPlace = firstPlace;
      this.object = object;
    }
  }

  private final IdentityHashMap<CodeObject, Code> byObject = new IdentityHashMap<>();
  private final @Nullable Map<FileIdentity, Code> byIdentity;
  private final List<Code> codes = new ArrayList<>();
  private final LongArrayList offsets = new LongArrayList();

  // The object that was last interned, since finding its code takes longer than the rest.
  private @Nullable CodeObject lastObject;
  private @Nullable Code lastCode;

  /** Places in which each code object stands for itself. */
  public Places() {
    this(null);
  }

  private Places(@Nullable Map<FileIdentity, Code> byIdentity) {
    this.byIdentity = byIdentity;
  }

  /**
   * Places in which the files of one identity are one, whatever their paths. The copy that can name
   * the most stands for all, and among equals the one whose path sorts first.
   */
  public static Places byIdentity() {
    return new Places(new HashMap<>());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public synchronized int intern(CodeObject object, long offset) {
    Code code = object == lastObject && lastCode != null ? lastCode : codeOf(object);
    lastObject = object;
    lastCode = code;
    int number = code.numbers.getOrDefault(offset, codes.size());
    if (number == codes.size()) {
      code.numbers.put(offset, number);
      codes.add(code);
      offsets.add(offset);
    }
    return number;
  }

  /** The number of a place in code that has no identity, or -1. */
  synchronized int find(CodeObject object, long offset) {
    Code code = byObject.get(object);
    return code == null ? -1 : code.numbers.getOrDefault(offset, -1);
  }

  public synchronized int size() {
    return codes.size();
  }

  @Override
  public synchronized CodeObject object(int place) {
    return codes.get(place).object;
  }

  @Override
  public synchronized long offset(int place) {
    return offsets.get(place);
  }

  /** In this order, neighbours need the same debug information, and mostly have the same names. */
  synchronized Sorted sorted(boolean[] used) {
    int[] chosen = new int[used.length];
    long[] owners = new long[used.length];
    long[] keys = new long[used.length];
    int count = 0;
    for (int place = 0; place < used.length; place++) {
      if (used[place]) {
        owners[count] = codes.get(place).firstPlace;
        keys[count] = offsets.buffer[place];
        chosen[count++] = place;
      }
    }
    int[] order = RadixOrder.of(owners, keys, count);
    Sorted sorted = new Sorted(new int[count], new CodeObject[count], new long[count]);
    for (int i = 0; i < count; i++) {
      int place = chosen[order[i]];
      sorted.numbers[i] = place;
      sorted.objects[i] = codes.get(place).object;
      sorted.offsets[i] = offsets.buffer[place];
    }
    return sorted;
  }

  /** How many binaries have the path of another, being other builds of it. */
  public synchronized int otherBuilds() {
    Collection<Code> binaries = byIdentity == null ? List.of() : byIdentity.values();
    Set<String> paths = new HashSet<>();
    for (Code binary : binaries) {
      paths.add(binary.object.path());
    }
    return binaries.size() - paths.size();
  }

  private Code codeOf(CodeObject object) {
    FileIdentity identity = object instanceof MappedFile file ? file.identity() : null;
    if (byIdentity == null || identity == null) {
      return byObject.computeIfAbsent(object, _ -> new Code(codes.size(), object));
    }
    Code code = byIdentity.get(identity);
    if (code == null) {
      code = new Code(codes.size(), object);
      byIdentity.put(identity, code);
    } else if (!object.equals(code.object) && !object.equals(code.otherCopy)) {
      boolean isBetter = isBetter(object, code.object);
      code.otherCopy = isBetter ? code.object : object;
      code.object = isBetter ? object : code.object;
    }
    return code;
  }

  private static boolean isBetter(CodeObject copy, CodeObject other) {
    int lead = namingPower(copy) - namingPower(other);
    return lead != 0 ? lead > 0 : copy.path().compareTo(other.path()) < 0;
  }

  private static int namingPower(CodeObject copy) {
    Binary binary = copy instanceof MappedFile file ? file.binary() : null;
    if (binary == null) {
      return 0;
    }
    return 1 + (binary.hasAllSymbols() ? 1 : 0) + (binary.hasDwarf() ? 1 : 0);
  }
}

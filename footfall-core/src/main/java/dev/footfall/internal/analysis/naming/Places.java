package dev.footfall.internal.analysis.naming;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.runtime.PlaceNumbers;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.FileIdentity;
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
  /** One piece of code, and the numbers of its offsets. */
  private static final class Code {
    final LongIntHashMap numbers = new LongIntHashMap();
    CodeObject object;

    /** The copy of a binary that last lost to {@link #object}, so as to compare them only once. */
    @Nullable CodeObject otherCopy;

    Code(CodeObject object) {
      this.object = object;
    }
  }

  private final IdentityHashMap<CodeObject, Code> byObject = new IdentityHashMap<>();
  private final @Nullable Map<FileIdentity, Code> byIdentity;
  private final List<Code> codes = new ArrayList<>();
  private final LongArrayList offsets = new LongArrayList();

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
  public synchronized int intern(CodeObject object, long offset) {
    Code code = codeOf(object);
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
      return byObject.computeIfAbsent(object, Code::new);
    }
    Code code = byIdentity.get(identity);
    if (code == null) {
      code = new Code(object);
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
    return 1 + (binary.hasAllSymbols() ? 1 : 0) + (binary.dwarf() != null ? 1 : 0);
  }
}

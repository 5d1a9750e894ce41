package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.symbols.Binary;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A binary, a kernel or a generated function that a recording has met. A binary is at its link-time
 * addresses, and other code where it was first seen.
 */
final class RecordedCode {
  /** An address in some recorded code. */
  record Spot(RecordedCode code, long address) {}

  private final CodeObject object;
  private final CodeSpace space;
  private final long bias;
  private final @Nullable Catalog symbols;
  private final NavigableMap<Long, Long> weights = new TreeMap<>(Long::compareUnsigned);

  /** Several places share an address where one binary was recorded under several paths. */
  private final NavigableMap<Long, IntArrayList> places = new TreeMap<>(Long::compareUnsigned);

  private RecordedCode(CodeObject object, CodeSpace space, long bias, @Nullable Catalog symbols) {
    this.object = object;
    this.space = space;
    this.bias = bias;
    this.symbols = symbols;
  }

  static RecordedCode of(CodeObject file, Catalog symbols) {
    return new RecordedCode(file, symbols.space(), 0, symbols);
  }

  /** Code whose offset 0 lies at {@code bias}. */
  static RecordedCode of(CodeObject object, CodeSpace space, long bias) {
    return new RecordedCode(object, space, bias, null);
  }

  CodeSpace space() {
    return space;
  }

  /**
   * Notes that the instruction at an offset ran. Its weight is 0 if only a branch record says so.
   */
  Spot add(int place, long offset, long weight) {
    Binary binary = CodeSpace.binaryOf(object);
    long address = binary != null ? binary.linkAddress(offset) : offset + bias;
    weights.merge(address, weight, Long::sum);
    places.computeIfAbsent(address, _ -> new IntArrayList(1)).add(place);
    return new Spot(this, address);
  }

  Catalog catalog() {
    return symbols != null
        ? symbols
        : new Catalog(object.path(), space, seenFunctions(), List.of());
  }

  List<Candidate> seenFunctions() {
    List<Candidate> seen = new ArrayList<>();
    for (long address : weights.keySet()) {
      Candidate function =
          !seen.isEmpty() && seen.getLast().function().contains(address)
              ? null
              : functionAt(address);
      if (function != null) {
        seen.add(function);
      }
    }
    return seen;
  }

  @Nullable Candidate functionAt(long address) {
    Function function = space.functionAt(address);
    return function == null ? null : new Candidate(space, function, object.path(), null);
  }

  long[] seenIn(Function function) {
    return within(function).keySet().stream().mapToLong(Long::longValue).toArray();
  }

  long weightIn(Function function) {
    return within(function).values().stream().mapToLong(Long::longValue).sum();
  }

  /** The places that the recording met in a part of a function, by address. */
  NavigableMap<Long, IntArrayList> placesIn(CodePart part) {
    return within(places, part.address(), part.size());
  }

  String cureForMissingCode() {
    String own = object.whyNoCode();
    if (own != null) {
      return own;
    }
    return switch (object.kind()) {
      case NATIVE -> "give the binary itself with --symbol-dir";
      case KERNEL -> "record with perf record --kcore, or give the vmlinux with --symbol-dir";
      case JIT -> "have the runtime write a JIT dump, which unlike a perf map holds the code";
    };
  }

  private NavigableMap<Long, Long> within(Function function) {
    return within(weights, function.address(), function.size());
  }

  private static <V> NavigableMap<Long, V> within(
      NavigableMap<Long, V> all, long start, long size) {
    NavigableMap<Long, V> from = all.tailMap(start, true);
    long end = start + size;
    return Long.compareUnsigned(end, start) < 0 ? from : from.headMap(end, false);
  }
}

package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Code of which the journal has the bounds, the name, and the frames of the sampled places. */
public final class Outline implements CodeObject {
  /** What is outlined. */
  public enum Kind {
    /** A compiled method, or the JVM's own code. */
    MACHINE_CODE,
    /** A compiled method that has places only at calls and safepoints. */
    COARSE_MACHINE_CODE,
    /** The entry and the bytecode of an interpreted method. */
    BYTECODE
  }

  /** The kinds, in the order of their numbers in the journal. */
  static final List<Kind> KINDS =
      List.of(Kind.MACHINE_CODE, Kind.COARSE_MACHINE_CODE, Kind.BYTECODE);

  private record Place(long end, List<SourceFrame> frames) {}

  private final Kind kind;
  private final SourceFrame function;
  private final int size;

  /** Filled in while the journal is read. */
  private final TreeMap<Long, Place> places = new TreeMap<>();

  Outline(Kind kind, SourceFrame function, int size) {
    this.kind = kind;
    this.function = function;
    this.size = size;
  }

  SourceFrame function() {
    return function;
  }

  void addPlace(long offset, long length, List<SourceFrame> frames) {
    places.put(offset, new Place(offset + length, frames));
  }

  @Override
  public String path() {
    return BlobCode.PATH;
  }

  @Override
  public CodeKind kind() {
    return CodeKind.JIT;
  }

  @Override
  public @Nullable Extent functionAt(long offset) {
    return kind == Kind.BYTECODE ? null : symbolAt(offset);
  }

  @Override
  public @Nullable Extent symbolAt(long offset) {
    return offset >= 0 && offset < size ? new Extent(function.function(), 0, size) : null;
  }

  @Override
  public List<SourceFrame> frames(long offset) {
    List<SourceFrame> names = namesAt(offset);
    return kind == Kind.BYTECODE ? names.stream().map(SourceFrame::asInterpreted).toList() : names;
  }

  private List<SourceFrame> namesAt(long offset) {
    Map.Entry<Long, Place> place = places.floorEntry(offset);
    if (place != null && offset < place.getValue().end) {
      return place.getValue().frames;
    }
    return symbolAt(offset) == null ? List.of() : List.of(function);
  }

  @Override
  public @Nullable String whyCoarse() {
    return kind == Kind.COARSE_MACHINE_CODE ? BlobCode.WHY_COARSE : null;
  }

  @Override
  public String whyNoCode() {
    return "a recording keeps only the machine code that many samples hit; record with"
        + " --call-graph dwarf to keep it all";
  }
}

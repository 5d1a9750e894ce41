package dev.footfall.internal.jitdump;

import dev.footfall.internal.bytes.Bytes;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One compilation of a function, wherever it lies. Thread-safe, and compared by identity. */
public final class JitFunction {
  private final JitRecord.Load load;
  private final JitRecord.@Nullable Unwind unwind;
  private final @Nullable Supplier<JitLines> lines;
  private final List<DumpDialect> dialects;

  public JitFunction(
      JitRecord.Load load, JitRecord.@Nullable Unwind unwind, @Nullable Supplier<JitLines> lines) {
    this(load, unwind, lines, List.of());
  }

  JitFunction(
      JitRecord.Load load,
      JitRecord.@Nullable Unwind unwind,
      @Nullable Supplier<JitLines> lines,
      List<DumpDialect> dialects) {
    this.dialects = dialects;
    this.load = load;
    this.unwind = unwind;
    this.lines = lines;
  }

  /** The record that announced it. */
  public JitRecord.Load load() {
    return load;
  }

  /** As the JIT spelled it. */
  public String name() {
    return load.name();
  }

  /** Whether it is a stub from which calls do not return. */
  public boolean neverReturns() {
    return dialects.stream().anyMatch(dialect -> dialect.neverReturns(name()));
  }

  public long size() {
    return load.size();
  }

  /** Empty if the JIT left the bytes out. */
  public Bytes code() {
    return load.code();
  }

  /** Decoded at each call, since all tables together take several times the size of the dump. */
  public JitLines lines() {
    return lines == null ? JitLines.EMPTY : lines.get();
  }

  /** Null if the JIT wrote none. Its {@code ehFrame} is empty for code with frame pointers. */
  public JitRecord.@Nullable Unwind unwind() {
    return unwind;
  }

  /**
   * How far after the function's first byte its {@code .eh_frame} is taken to lie, which the
   * relative addresses in it count from: perf puts it at the next multiple of 8 after the code.
   */
  public long ehFrameOffset() {
    return size() + Math.floorMod(-size(), Long.BYTES);
  }
}

package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.FrozenFrames;
import org.jspecify.annotations.Nullable;

/** The JVMs' code as one sample saw it: from a recording, or from the JVM itself. */
public interface JvmCode {
  void moveTo(int pid, long time);

  /** A walk has a frame at this place, which is in generated code or in bytecode. */
  default void reached(long place) {}

  /**
   * While this number stays, code that was found once is still there for later samples, and a place
   * that was reached need not be told again. 0 promises nothing.
   */
  default long epoch() {
    return 0;
  }

  /** A walk begins. */
  default void begin(Sample sample) {}

  /** Whether an address is in a code cache, though perhaps in code that was not kept. */
  boolean isGenerated(long address);

  @Nullable BlobCode codeAt(long address);

  /** As {@link #codeAt}, for the instruction that was running. */
  default @Nullable BlobCode runningAt(long pc) {
    return codeAt(pc);
  }

  /** What the sample's virtual thread had in the heap, as read last before it and first after. */
  record Readings(@Nullable FrozenFrames before, FrozenFrames after) {}

  /** Null if nothing was read after the sample. */
  default @Nullable Readings readingsOfHeap() {
    return null;
  }

  /** {@code handle} may be any number. */
  @Nullable Bytecodes methodAt(long handle);
}

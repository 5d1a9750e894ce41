package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.image.CodeObject.Extent;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import java.util.function.LongUnaryOperator;

/** An interpreted frame. Its slots are in bytes from its frame pointer. */
public final class InterpreterFrame {
  /** The caller's stack pointer, from before an adapter or the locals extended its frame. */
  public static final int CALLER_SP = -8;

  /** The address of the JVM's {@code Method}. */
  public static final int METHOD = -24;

  /** Later releases have it at {@link Port#bytecodeSlot}. */
  private static final int BYTECODE_OF_JDK_8 = -56;

  static final long MAX_LOCALS_SIZE = 65_535L * Long.BYTES;

  private InterpreterFrame() {}

  /**
   * The address that names a frame of a method. In each release, the other's slot for the bytecode
   * refers to no bytecode, so the two cannot be confused.
   */
  static long placeIn(Port port, Bytecodes method, long fp, LongUnaryOperator stack) {
    long bytecode = stack.applyAsLong(fp + port.bytecodeSlot());
    if (!method.contains(bytecode)) {
      bytecode = stack.applyAsLong(fp + BYTECODE_OF_JDK_8);
    }
    return method.contains(bytecode) ? bytecode : method.entry();
  }

  /** Whether {@code pc} is in code that builds a frame. It starts with the method in a register. */
  public static boolean isBeingEntered(BlobCode code, long pc) {
    Extent codelet = code.isInterpreter() ? code.routineAt(pc - code.blob().start()) : null;
    return codelet != null && codelet.name().startsWith("method entry point");
  }
}

package dev.footfall.internal.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a runtime's code in one binary departs from the platform's convention for C. */
public interface CallingConvention {
  /** What messages call the code's language. */
  String language();

  /** Whether the code at a link-time address follows it. A binary may hold C code too. */
  boolean covers(long address);

  /** The registers of the integer arguments in order, as the kernel's probes spell them. */
  List<String> argumentRegisters();

  /** Whether every frame is in the chain of frame pointers, even if it is described without. */
  boolean alwaysChainsFrames();

  /** Null if stacks stay where they are. */
  @Nullable MovingStacks movingStacks();

  /**
   * Stacks that belong to tasks and not to threads, and are moved when they grow. A function first
   * checks that it has room, and starts again if it had none. The kernel's return probes crash such
   * code, since they replace a return address that the runtime must understand to move the stack.
   *
   * @param taskRegister holds the address of the running task
   * @param endOffset where in a task the upper end of its stack is kept
   * @param growPrefix how the names of the functions that make more room start
   */
  record MovingStacks(String taskRegister, int endOffset, String growPrefix) {}
}

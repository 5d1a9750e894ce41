package dev.footfall.internal.unwind;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.perfdata.Sample;
import org.jspecify.annotations.Nullable;

/**
 * Knows the frames of one runtime. It can step over a frame whose layout is the runtime's own, and
 * can expand one native frame into the several that it stands for. An {@link Unwinder} asks its
 * steppers in order until one does not decline, and then follows call-frame information. Each
 * unwinder has its own steppers, so they need not be thread-safe.
 */
public interface FrameStepper {
  /**
   * Whether it wants to be asked about frames at an instruction: by default, any that is in no
   * file. The answer is cached, so it must depend on the arguments alone.
   *
   * @param code null where no code is known to be mapped
   * @param offset of the instruction in {@code code}; for a caller, within its call
   */
  default boolean claims(@Nullable CodeObject code, long offset) {
    return !(code instanceof MappedFile);
  }

  /** A walk begins. A stepper that keeps its place from one frame to the next starts again. */
  default void begin(Sample sample) {}

  /**
   * Turns a frame into its caller's with {@link StackFrame#returnTo}, or declines. Before either,
   * it may say what the frame is with {@link StackFrame#showAs}, {@link StackFrame#hide} and {@link
   * StackFrame#addCallee}.
   */
  Step step(StackFrame frame);

  /**
   * Whether the frame that its last step returned to is certainly its own too. It is then asked
   * about that one at once, which saves a look at the code image.
   */
  default boolean ownsCaller() {
    return false;
  }
}

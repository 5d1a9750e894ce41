package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;

/** Adapts {@link JavaFrames} to the unwinder, which numbers registers as DWARF does. */
public final class JavaStepper implements FrameStepper {
  private static final int[] DWARF_NUMBERS = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};

  private final JavaFrames frames;
  private final long[] registers = new long[X86Machine.REGISTER_COUNT];

  /** {@code image} is {@link RecordedJvms#unwindingImage}. */
  public JavaStepper(CodeImage image) {
    frames = new JavaFrames(image);
  }

  @Override
  public Step step(StackFrame frame) {
    if (frame.abi() != Abi.X86_64) {
      return Step.DECLINED;
    }
    for (int i = 0; i < registers.length; i++) {
      registers[i] = frame.register(DWARF_NUMBERS[i]);
    }
    JavaFrames.Finding found =
        frames.examine(
            frame.pid(), frame.time(), frame.pc(), frame.isInterrupted(), registers, frame::load);
    if (found == null) {
      return Step.DECLINED;
    }
    if (found.place() == JavaFrames.NO_PLACE) {
      frame.hide();
    } else {
      frame.showAs(found.place());
    }
    Caller caller = found.caller();
    if (caller == null) {
      return frame.stuck(why(frames.obstacleAt(frame.pc())));
    }
    frame.returnTo(caller.pc(), caller.sp(), caller.fp());
    return Step.RETURNED;
  }

  private static String why(JavaFrames.Obstacle obstacle) {
    return switch (obstacle) {
      case UNREAD_CODE ->
          "the JVM exited, or may have freed the code below it, before the recorder could read it";
      case CONTINUATION ->
          "the older frames of a virtual thread are in the heap, of which a sample has no copy";
      case ODD_MOMENT -> "the JVM was changing the frame below it, or keeps no record of its size";
    };
  }
}

package dev.footfall.internal.runtime.go;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Follows Go's frame pointers, which link its stacks where call-frame information does not. */
final class GoStepper implements FrameStepper {
  private final Map<CodeObject, Boolean> isGo = new WeakHashMap<>();

  /** Whether the walk has its own frame pointer: Go's call-frame information restores none. */
  private boolean isLinked;

  @Override
  public void begin(Sample sample) {
    isLinked = true;
  }

  @Override
  public boolean claims(@Nullable CodeObject code, long offset) {
    if (!(code instanceof MappedFile file)) {
      return false;
    }
    Boolean known = isGo.get(file);
    if (known == null) {
      Binary binary = file.binary();
      known = binary != null && GoRuntime.isGo(binary);
      isGo.put(file, known);
    }
    return known;
  }

  @Override
  public Step step(StackFrame frame) {
    frame.mayLeadToAnotherStack("Go");
    // Only call-frame information finds the caller of a function that has no frame, or none yet.
    if (frame.isInterrupted() && frame.abi() == Abi.X86_64) {
      isLinked = false;
      return Step.DECLINED;
    }
    if (!isLinked && frame.fp() == frame.sp() - 2 * Long.BYTES) {
      frame.returnTo(frame.pc(), frame.sp(), frame.load(frame.fp()));
    }
    isLinked = true;
    return frame.fp() == 0 ? Step.OUTERMOST : frame.followFramePointer();
  }
}

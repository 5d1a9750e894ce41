package dev.footfall.internal.runtime.go;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Notes that a stack has Go's frames, which call-frame information cannot follow everywhere. */
final class GoStepper implements FrameStepper {
  private final Map<CodeObject, Boolean> isGo = new WeakHashMap<>();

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
    return Step.DECLINED;
  }
}

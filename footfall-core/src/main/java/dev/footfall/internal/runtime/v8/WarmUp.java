package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.capture.events.CallGraph;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Loads the code that names frames, since a script may be over in less time than that takes. */
final class WarmUp {
  private WarmUp() {}

  static void run() {
    // The decoder's tables take longest. Any bytes will do for instructions.
    Architecture.of(CallGraph.abi(), (_, _, _, length) -> length).shapeAt(0, true);
    List<Class<?>> classes =
        List.of(
            BaselineCode.class,
            Bytecode.class,
            Bytecodes.class,
            Checks.class,
            CodeRanges.class,
            CodeSpace.class,
            DeoptPoints.class,
            Engine.class,
            FrameNamer.class,
            FrameNamer.Found.class,
            FrameSlots.class,
            FunctionSearch.class,
            Functions.class,
            Heap.class,
            HeapStrings.class,
            JsFunction.class,
            Layout.class,
            NodeProcess.class,
            OptimizedCode.class,
            PositionTable.class,
            RegExpCode.class,
            Script.class,
            Script.Lines.class,
            Scripts.class,
            StaleException.class,
            V8Names.class);
    try {
      for (Class<?> each : classes) {
        MethodHandles.lookup().ensureInitialized(each);
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("a class of this package is out of its reach", e);
    }
  }
}

package dev.footfall.internal.runtime.v8;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.WarmUp;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Loads the code that names frames, since a script may be over in less time than that takes. */
final class V8Rehearsal {
  /** Enough text to have the search for lines compiled. */
  private static final int LINES = 2000;

  private V8Rehearsal() {}

  /** {@code engine} is the one that is expected, if that is known. */
  static void run(@Nullable Engine engine) {
    // The decoder's tables take longest. Any bytes will do for instructions.
    Architecture.of(CallGraph.abi(), (_, _, _, length) -> length).shapeAt(0, true);
    WarmUp.load(
        MethodHandles.lookup(),
        BaselineCode.class,
        Bytecode.class,
        BytecodeFinder.class,
        Checks.class,
        CodeRanges.class,
        CodeFinder.class,
        DeoptPoints.class,
        Engine.class,
        FrameNamer.class,
        FrameSlots.class,
        FunctionSearch.class,
        FunctionReader.class,
        Heap.class,
        HeapStrings.class,
        V8Layout.class,
        NodeProcess.class,
        OptimizedCode.class,
        PositionTable.class,
        RegExpCode.class,
        Scripts.class,
        StaleException.class);
    NamedFrames frames = new NamedFrames(V8Runtime.FRAMES);
    Script.Lines lines = new Script.Lines();
    lines.add("function f() {}\n".repeat(LINES));
    new JsFunction("f", new Script("a.js", 0, 0, lines.starts()), 0, 1)
        .frameAt(PositionTable.NOWHERE, FrameKind.INTERPRETED, frames);
    try {
      if (engine != null) {
        new NodeProcess(Host.processId(), "", engine, CallGraph.abi(), frames).close();
      }
    } catch (FootfallException unknownLayout) {
      // The user is told once it runs.
    }
  }
}

package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.runtime.known.Runtimes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The generated code of a raw processor trace, whose only clock is the time stamp counter. */
public final class TracedJitCode {
  private TracedJitCode() {}

  public static void addTo(
      CodeImageBuilder image, Path file, Trace trace, Diagnostics diagnostics) {
    JitDump dump = JitDump.read(Bytes.open(file), diagnostics);
    List<CodeEvent> events = Runtimes.historyOf(dump, diagnostics).events();
    boolean dated = isInTicks(dump, events, trace, diagnostics);
    int pid = ThreadId.SOLE.pid();
    Map<JitFunction, Mapping> places = new HashMap<>();
    for (CodeEvent event : events) {
      JitFunction function = event.function();
      Mapping old = event instanceof CodeEvent.Loaded ? null : places.get(function);
      if (old != null && dated) {
        image.unload(pid, event.time(), old);
      }
      if (!(event instanceof CodeEvent.Unloaded)) {
        GeneratedCode code =
            new GeneratedCode(dump.name(), Runtimes.withoutTier(function.name()), function);
        Mapping mapping =
            Mapping.ofCode(event.address(), function.size(), old == null ? code : old.object());
        places.put(function, mapping);
        if (dated) {
          image.load(pid, event.time(), mapping);
        } else {
          image.loadUndated(pid, mapping);
        }
      }
    }
  }

  private static boolean isInTicks(
      JitDump dump, List<CodeEvent> events, Trace trace, Diagnostics diagnostics) {
    Trace.Interval times = trace.times();
    if (times != null && dump.clock() == JitDump.Clock.CYCLES) {
      return true;
    }
    if (times != null && dump.clock() != JitDump.Clock.NONE) {
      for (CodeEvent event : events) {
        if (event.time() >= times.first() && event.time() <= times.last()) {
          diagnostics.note(
              dump.name()
                  + ": its times lie among the trace's, so they are taken for TSC readings");
          return true;
        }
      }
    }
    diagnostics.warn(
        dump.name()
            + ": its times cannot be tied to the trace's, so each address has its last code;"
            + " run with JITDUMP_USE_ARCH_TIMESTAMP=1, or decode the perf.data");
    return false;
  }
}

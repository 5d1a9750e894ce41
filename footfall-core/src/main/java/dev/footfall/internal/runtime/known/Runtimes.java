package dev.footfall.internal.runtime.known;

import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.cpython.CPythonRuntime;
import dev.footfall.internal.runtime.go.GoRuntime;
import dev.footfall.internal.runtime.hotspot.entry.HotSpotRuntime;
import dev.footfall.internal.runtime.v8.V8Runtime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runtimes that footfall knows. */
public final class Runtimes {
  /**
   * Where two would answer, the earlier one counts. HotSpot guesses from the words of a command, so
   * it follows those that know their program.
   */
  public static final List<LanguageRuntime> ALL =
      List.of(new V8Runtime(), new CPythonRuntime(), new HotSpotRuntime(), new GoRuntime());

  private Runtimes() {}

  public static @Nullable LanguageRuntime startedBy(Invocation command) {
    for (LanguageRuntime runtime : ALL) {
      if (runtime.isStartedBy(command)) {
        return runtime;
      }
    }
    return null;
  }

  public static @Nullable LanguageRuntime runningIn(ProcessMaps process) {
    for (LanguageRuntime runtime : ALL) {
      if (runtime.runsIn(process)) {
        return runtime;
      }
    }
    return null;
  }

  /** The parts of those runtimes that have one in a recording. */
  public static List<RecordedRuntime> read(PerfData recording, Diagnostics diagnostics) {
    List<RecordedRuntime> parts = new ArrayList<>();
    for (LanguageRuntime runtime : ALL) {
      RecordedRuntime part = runtime.read(recording, diagnostics);
      if (part != null) {
        parts.add(part);
      }
    }
    return parts;
  }
}

package dev.footfall.probes;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.facade.RecordingLimits;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Tracer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What becomes of a set's probes and their hits, each time that it is placed. */
record SessionOptions(Path recording, CallGraph callGraph, RecordingLimits limits, boolean keep) {
  Tracer.Options forCommand(List<String> command, @Nullable Consumer<List<Hit>> listener) {
    return forTracer(Destination.ofCommand(recording, "probe", command), listener);
  }

  Tracer.Options forProcesses(List<Integer> pids, @Nullable Consumer<List<Hit>> listener) {
    return forTracer(Destination.ofProcesses(recording, "probe", pids), listener);
  }

  private Tracer.Options forTracer(
      Destination destination, @Nullable Consumer<List<Hit>> listener) {
    return new Tracer.Options(limits.applyTo(destination), callGraph, keep, listener);
  }
}

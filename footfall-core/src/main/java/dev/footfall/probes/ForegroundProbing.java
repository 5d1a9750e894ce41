package dev.footfall.probes;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.Foreground;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One {@link ProbeSet#run(List)}, which its listener can end. */
final class ForegroundProbing {
  private final Plan plan;
  private final @Nullable Predicate<List<ProbeHit>> listener;
  private @Nullable Recorder recorder;

  ForegroundProbing(Plan plan, @Nullable Predicate<List<ProbeHit>> listener) {
    this.plan = plan;
    this.listener = listener;
  }

  /** Where the tracer sends hits; null if nobody listens. */
  @Nullable Consumer<List<Hit>> hits() {
    Predicate<List<ProbeHit>> goesOn = listener;
    if (goesOn == null) {
      return null;
    }
    return hits -> {
      if (!goesOn.test(hits.stream().map(ProbeHit::new).toList())) {
        requireNonNull(recorder).stopAfter(Duration.ZERO);
      }
    };
  }

  ProbeResult toEnd(Tracer.Options options, BiFunction<Tracer, Caller, Recorder> start) {
    CallContext context = new CallContext(false);
    try (Tracer tracer = new Tracer(plan, options, context.diagnostics())) {
      Function<Recorder, Outcome> record =
          started -> {
            recorder = started;
            return tracer.run(started);
          };
      Foreground.Result end =
          Foreground.run(
              options.destination(), caller -> start.apply(tracer, caller), record, context);
      return new ProbeResult(tracer.summaries(end.outcome()), end, context.diagnostics());
    }
  }
}

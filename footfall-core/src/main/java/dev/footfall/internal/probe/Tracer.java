package dev.footfall.internal.probe;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.LostProcesses;
import dev.footfall.internal.capture.RecordObserver;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.RecordingFile;
import dev.footfall.internal.capture.RuntimeObserver;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.DrainRehearsal;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.KernelFeature;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.capture.process.Outcome;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.runtime.AllocationProbe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan's probes on a process: {@link #launch} or {@link #attach}, {@link #run}, take
 * the {@link #summaries}, and close.
 */
public final class Tracer implements AutoCloseable {
  /** The destination of hits that are not to be kept. */
  public static final Path NOWHERE = Path.of("/dev/null");

  /**
   * What becomes of the probes and their hits.
   *
   * @param keep whether the probes stay defined afterwards
   * @param listener gets all hits in order of time, some at a time
   */
  public record Options(
      Destination destination,
      CallGraph callGraph,
      boolean keep,
      @Nullable Consumer<List<Hit>> listener) {}

  private final Plan plan;
  private final Options options;
  private final Diagnostics diagnostics;
  private final KernelTallies inKernel = new KernelTallies();
  private @Nullable Placement placement;
  private @Nullable HitStream hits;
  private volatile CompletableFuture<OwnCost> ownCost =
      CompletableFuture.completedFuture(OwnCost.UNKNOWN);

  public Tracer(Plan plan, Options options, Diagnostics diagnostics) {
    this.plan = plan;
    this.options = options;
    this.diagnostics = diagnostics;
  }

  /** The recorder's target is a {@link Child}, which the caller must wait for. */
  public Recorder launch(List<String> command, Caller caller) {
    Invocation invocation = new Invocation(command, caller);
    return start(() -> Child.hold(invocation));
  }

  public Recorder attach(List<Integer> ids) {
    Target target = Target.Running.of(ids);
    return start(() -> target);
  }

  /** Records to the end, and removes the probes at once: the process may run on for long. */
  public Outcome run(Recorder recorder) {
    try {
      return recorder.run();
    } finally {
      close();
    }
  }

  /** What each probe saw, once the recorder has run. */
  public List<ProbeSummary> summaries(Outcome outcome) {
    if (hits == null) {
      throw new IllegalStateException("nothing was recorded");
    }
    inKernel.finish().forEach(hits::adopt);
    List<ProbeSummary> summaries =
        hits.summaries(outcome.counts(), ownCost.join(), !KernelFeature.NO_SWAPS.isPresent());
    if (outcome.lost() > 0) {
      boolean isExact = summaries.stream().allMatch(summary -> summary.doubts().isEmpty());
      diagnostics.note(
          (isExact ? "the counts are exact; " : "")
              + "arguments, stacks and latencies are those of the hits that were not lost");
    }
    if (summaries.stream().allMatch(summary -> summary.hits() == 0)) {
      diagnostics.note(
          "nothing was hit; if the code ran, it came from another file than "
              + plan.path()
              + ", or from an older one of that name");
    }
    return summaries;
  }

  @Override
  public void close() {
    inKernel.finish();
    if (placement != null) {
      placement.close();
    }
    // It removes a probe of its own.
    ownCost.join();
  }

  private Recorder start(Supplier<Target> target) {
    if (records() || options.listener != null) {
      DrainRehearsal.run();
    }
    Placement placed = Placement.of(plan, options.keep, diagnostics);
    placement = placed;
    Events.requirePermission();
    List<TracepointFormat> formats =
        placed.formats().stream().map(TracepointFormat::parse).toList();
    List<SampledEvent> events = new ArrayList<>();
    for (int i = 0; i < formats.size(); i++) {
      events.add(event(plan.probes().get(i), formats.get(i)));
    }
    hits = new HitStream(plan, formats, options.listener);
    RecordObserver describer =
        new RecordObserver() {
          @Override
          public void start(RecordingFile file) {
            describe(file, placed);
          }
        };
    List<RecordObserver> observers =
        new ArrayList<>(List.of(hits, describer, new LostProcesses(diagnostics)));
    if (events.getFirst().attr().toAttr().userStackSize() != 0) {
      observers.addAll(RuntimeObserver.forAll());
    }
    Target started = target.get();
    if (!records() && options.listener == null && !options.keep) {
      inKernel.start(plan, formats, started);
    }
    Recorder recorder =
        Recorder.start(started, events, options.destination, observers, diagnostics);
    if (plan.probes().stream().anyMatch(probe -> probe.role() == Probe.Role.LATENCY_ENTRY)) {
      ownCost = CompletableFuture.supplyAsync(() -> OwnCost.measure(plan.isa()));
    }
    return recorder;
  }

  private boolean records() {
    return !options.destination.file().equals(NOWHERE);
  }

  private SampledEvent event(Probe probe, TracepointFormat format) {
    boolean needsSamples = records() || options.listener != null || !probe.isPlainCount();
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_TRACEPOINT, format.id())
            .period(needsSamples ? 1 : 0)
            .samples(SampleField.CPU | SampleField.PERIOD | SampleField.RAW)
            .flags(
                EventAttr.EXCLUDE_KERNEL
                    | AttrBuilder.EXCLUDE_HYPERVISOR
                    | AttrBuilder.EXCLUDE_CALLCHAIN_KERNEL);
    if (records()) {
      options.callGraph.applyTo(attr);
    }
    return new SampledEvent(probe.name(), attr, false, probe.filter());
  }

  /** Adds what makes the recording readable once the probes, or the binary, are gone. */
  private void describe(RecordingFile file, Placement placed) {
    file.features().raw(Features.TRACING_DATA, placed.tracingData());
    AllocationProbe allocations = plan.allocations();
    if (allocations != null) {
      file.features()
          .raw(allocations.classesFeature(), allocations.classes(plan.binary(), plan.isa()));
    }
  }
}

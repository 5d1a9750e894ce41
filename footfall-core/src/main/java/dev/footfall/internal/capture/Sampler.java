package dev.footfall.internal.capture;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import java.util.ArrayList;
import java.util.List;

/** Starts the recordings of {@code record}, {@code profile} and the library. */
public final class Sampler {
  private final SamplingOptions options;
  private final Destination destination;
  private final Diagnostics diagnostics;
  private final List<RecordObserver> observers = new ArrayList<>();

  /** Serves one recording. */
  public Sampler(SamplingOptions options, Destination destination, Diagnostics diagnostics) {
    Host.architecture();
    this.options = options;
    this.destination = destination;
    this.diagnostics = diagnostics;
  }

  public Sampler observedBy(RecordObserver observer) {
    observers.add(observer);
    return this;
  }

  /** The recorder's target is a {@link Child}, which the caller must wait for. */
  public Recorder launch(List<String> command, Caller caller) {
    Invocation invocation = new Invocation(command, caller);
    ManagedRuntime runtime = ManagedRuntime.of(invocation);
    if (options.tuneRuntime()) {
      runtime.tune(invocation);
    }
    List<SampledEvent> events = eventsFor(runtime);
    return Recorder.start(Child.hold(invocation), events, destination, observers, diagnostics);
  }

  /** The id may be that of any of the process's threads. */
  public Recorder attach(int id) {
    int pid = Tasks.processOf(id);
    List<SampledEvent> events = eventsFor(ManagedRuntime.of(ProcessMaps.read(pid)));
    return Recorder.start(new Target.Running(pid), events, destination, observers, diagnostics);
  }

  private List<SampledEvent> eventsFor(ManagedRuntime runtime) {
    CallGraph callGraph = options.callGraph();
    if (callGraph == null && options.branches()) {
      callGraph = CallGraph.NONE;
    } else if (callGraph == null) {
      callGraph = runtime.needsStackCopies ? CallGraph.WHOLE_STACKS : CallGraph.FRAME_POINTERS;
    }
    return Events.choose(options, callGraph, diagnostics);
  }
}

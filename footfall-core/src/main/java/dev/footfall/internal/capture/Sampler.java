package dev.footfall.internal.capture;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.hotspot.watch.JvmWatcher;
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
  private final JvmWatcher jvms = new JvmWatcher();
  private final JitDumpSweeper sweeper = new JitDumpSweeper();

  /** Serves one recording. */
  public Sampler(SamplingOptions options, Destination destination, Diagnostics diagnostics) {
    Host.architecture();
    this.options = options;
    this.destination = destination;
    this.diagnostics = diagnostics;
    observers.add(new JvmObserver(jvms));
  }

  /** Turns DebugNonSafepoints on in the memory of each JVM, for as long as it is recorded. */
  public void setDebugNonSafepoints() {
    jvms.setDebugNonSafepoints();
  }

  /** Removes the JIT dumps that were written only because we asked, once nobody will read them. */
  public void removeRequestedDumps() {
    sweeper.sweep();
  }

  /** The recorder's target is a {@link Child}, which the caller must wait for. */
  public Recorder launch(List<String> command, Caller caller) {
    Invocation invocation = new Invocation(command, caller);
    ManagedRuntime runtime = ManagedRuntime.of(invocation);
    if (options.tuneRuntime()) {
      if (runtime.addsDumpsTo(invocation)) {
        observers.add(sweeper);
      }
      runtime.tune(invocation);
    }
    if (runtime.runsJvm()) {
      jvms.expectJvm();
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
      callGraph =
          runtime == ManagedRuntime.OTHER ? CallGraph.FRAME_POINTERS : CallGraph.WHOLE_STACKS;
    }
    return Events.choose(options, callGraph, diagnostics);
  }
}

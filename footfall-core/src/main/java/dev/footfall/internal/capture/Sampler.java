package dev.footfall.internal.capture;

import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.capture.process.ManagedRuntime;
import dev.footfall.internal.capture.process.ProcessIds;
import dev.footfall.internal.capture.process.RuntimeHook;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.hotspot.watch.JvmWatcher;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Starts the recordings of {@code record}, {@code profile} and the library. */
public final class Sampler {
  private final SamplingOptions options;
  private final Destination destination;
  private final Diagnostics diagnostics;
  private final List<RecordObserver> observers = new ArrayList<>();
  private final JvmWatcher jvms = new JvmWatcher();

  /** Serves one recording. */
  public Sampler(SamplingOptions options, Destination destination, Diagnostics diagnostics) {
    Host.architecture();
    this.options = options;
    this.destination = destination;
    this.diagnostics = diagnostics;
    observers.add(new JvmObserver(jvms));
    observers.add(new LostProcesses(diagnostics));
  }

  /** Turns DebugNonSafepoints on in the memory of each JVM, for as long as it is recorded. */
  public void setDebugNonSafepoints() {
    jvms.setDebugNonSafepoints();
  }

  /** The recorder's target is a {@link Child}, which the caller must wait for. */
  public Recorder launch(List<String> command, Caller caller) {
    Invocation invocation = new Invocation(command, caller);
    ManagedRuntime runtime = ManagedRuntime.of(invocation);
    if (runtime.runsJvm()) {
      jvms.expectJvm();
    }
    RuntimeHook hook = options.tuneRuntime() ? runtime.tune(invocation, diagnostics) : null;
    if (hook == null) {
      return start(runtime, () -> Child.hold(invocation));
    }
    DumpCollector collector = new DumpCollector(runtime, hook, diagnostics);
    observers.add(collector);
    try {
      return start(runtime, () -> collector.follow(Child.hold(invocation)));
    } catch (RuntimeException e) {
      hook.remove();
      throw e;
    }
  }

  /** The id may be that of any of the process's threads. */
  public Recorder attach(int id) {
    ProcessIds.requireOwnProc();
    int pid = Tasks.processOf(id);
    jvms.expectRunning(pid);
    return start(ManagedRuntime.of(ProcessMaps.read(pid)), () -> new Target.Running(pid));
  }

  private Recorder start(ManagedRuntime runtime, Supplier<Target> source) {
    boolean lacksHardware =
        options.branches() && options.events().isEmpty() && !Events.hasBranchStacks();
    if (lacksHardware && Host.architecture() == Host.Architecture.X86_64) {
      return emulateBranches(source.get());
    }
    if (lacksHardware) {
      diagnostics.warn(
          "this machine has no branch hardware, and only x86-64 can be emulated; recording instruction addresses instead, which make a poorer profile");
    }
    List<SampledEvent> events =
        eventsFor(runtime, lacksHardware ? options.withoutBranches() : options);
    return Recorder.start(source.get(), events, destination, observers, diagnostics);
  }

  private Recorder emulateBranches(Target target) {
    if (options.callGraph() != null && !options.callGraph().equals(CallGraph.NONE)) {
      diagnostics.warn("emulated branch samples have no callers; record stacks without --branches");
    }
    EmulatedBranches emulation = new EmulatedBranches(target, options, diagnostics);
    observers.addFirst(emulation);
    return Recorder.start(target, emulation.events(), destination, observers, diagnostics);
  }

  private List<SampledEvent> eventsFor(ManagedRuntime runtime, SamplingOptions possible) {
    CallGraph callGraph = options.callGraph();
    if (callGraph == null && options.branches()) {
      callGraph = CallGraph.NONE;
    } else if (callGraph == null) {
      callGraph =
          runtime == ManagedRuntime.OTHER ? CallGraph.FRAME_POINTERS : CallGraph.WHOLE_STACKS;
    }
    return Events.choose(possible, callGraph, diagnostics);
  }
}

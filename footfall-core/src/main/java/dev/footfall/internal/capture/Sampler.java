package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.events.SamplingOptions;
import dev.footfall.internal.capture.events.ScopeEvents;
import dev.footfall.internal.capture.events.Tracepoints;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.capture.stacks.UntouchedPages;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.Watcher;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.CallGraphMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the recordings of {@code record}, {@code profile} and the library. */
public final class Sampler {
  /** At the usual rate, the CPU's samples alone would cost more than waits or allocations. */
  private static final int FREQUENCY_BESIDE_OTHERS = 199;

  private final SamplingOptions options;
  private final Destination destination;
  private final Diagnostics diagnostics;
  private final List<RecordObserver> observers = new ArrayList<>();
  private final Map<LanguageRuntime, Watcher> watchers = new LinkedHashMap<>();
  private final LostProcesses lostProcesses;
  private @Nullable Scope scope;
  private @Nullable WallObserver wall;
  private @Nullable AllocationObserver allocations;

  /**
   * Serves one recording.
   *
   * @param mayChangeProcess see {@link LanguageRuntime#newWatcher}
   */
  public Sampler(
      SamplingOptions options,
      boolean mayChangeProcess,
      Destination destination,
      Diagnostics diagnostics) {
    Host.architecture();
    this.options = options;
    this.destination = destination;
    this.diagnostics = diagnostics;
    for (LanguageRuntime runtime : Runtimes.ALL) {
      Watcher watcher = runtime.newWatcher(mayChangeProcess);
      if (watcher != null) {
        watchers.put(runtime, watcher);
        observers.add(new RuntimeObserver(watcher));
      }
    }
    lostProcesses = new LostProcesses(diagnostics);
    observers.add(lostProcesses);
  }

  /** Records all that runs in a scope. A command then only says for how long. */
  public void widenTo(Scope everything) {
    if (wall != null || allocations != null || (options.branches() && !Events.hasBranchStacks())) {
      throw new FootfallException(
          "--wall, --alloc and emulated --branches follow chosen processes, so they cannot go with -a or -G; give -p or a command alone");
    }
    ScopeEvents.requirePermission();
    scope = everything;
    observers.remove(lostProcesses); // events of a CPU follow a process whatever it runs
    watchers.values().forEach(Watcher::expectStrangers);
  }

  /** Records the scope until the recorder is stopped. */
  public Recorder startWithoutCommand() {
    return start(() -> new Target.Running(List.of(Host.processId())));
  }

  /** Adds the event {@code wall}. */
  public void addWall() {
    requireUnwinding("--wall");
    wall = new WallObserver(diagnostics);
    observers.addFirst(wall);
  }

  /**
   * Adds the event {@code alloc}, or says why it cannot.
   *
   * @param notices is told at once of a warning that should not wait for the recording's end
   */
  public void addAllocations(Consumer<String> notices) {
    requireUnwinding("--alloc");
    AllocationObserver observer = new AllocationObserver(diagnostics, notices);
    if (observer.isPossible()) {
      allocations = observer;
      observers.add(observer);
    }
  }

  private void requireUnwinding(String option) {
    CallGraphMethod method = options.callGraph() == null ? null : options.callGraph().method();
    if (options.branches() || method == CallGraphMethod.DWARF || method == CallGraphMethod.LBR) {
      throw new FootfallException(
          option
              + " unwinds stacks while recording, so it cannot go with --branches, or with --call-graph dwarf or lbr");
    }
  }

  /** The recorder's target is a {@link Child}, which the caller must wait for. */
  public Recorder launch(List<String> command, Caller caller) {
    Invocation invocation = new Invocation(command, caller);
    if (allocations != null) {
      allocations.check(invocation);
    }
    LanguageRuntime runtime = Runtimes.startedBy(invocation);
    Watcher watcher = watchers.get(runtime);
    if (watcher != null) {
      watcher.expectLaunch(invocation);
    }
    if (runtime != null && options.tuneRuntime()) {
      runtime.tune(invocation);
    }
    return start(() -> Child.hold(invocation));
  }

  /** Each id may be that of any of its process's threads. */
  public Recorder attach(List<Integer> ids) {
    Target.Running target = Target.Running.of(ids);
    for (Watcher watcher : watchers.values()) {
      target.pids().forEach(watcher::expectRunning);
    }
    target.pids().forEach(UntouchedPages::mapBeforeSampling);
    return start(() -> target);
  }

  private Recorder start(Supplier<Target> source) {
    boolean lacksHardware =
        options.branches() && options.events().isEmpty() && !Events.hasBranchStacks();
    if (lacksHardware && Host.architecture().canEmulateBranches()) {
      return emulateBranches(source.get());
    }
    if (lacksHardware) {
      diagnostics.warn(
          "this machine has no branch hardware, and only x86-64 can be emulated; recording instruction addresses instead, which make a poorer profile");
    }
    List<SampledEvent> events = eventsFor(lacksHardware ? options.withoutBranches() : options);
    byte[] formats = Tracepoints.describe(events);
    if (formats != null) {
      observers.add(
          new RecordObserver() {
            @Override
            public void start(RecordingFile file) {
              file.features().raw(Features.TRACING_DATA, formats);
            }
          });
    }
    return Recorder.start(source.get(), scope, events, destination, observers, diagnostics);
  }

  private Recorder emulateBranches(Target target) {
    EmulatedBranches emulation = new EmulatedBranches(target, options, diagnostics);
    observers.addFirst(emulation);
    return Recorder.start(target, emulation.events(), destination, observers, diagnostics);
  }

  private List<SampledEvent> eventsFor(SamplingOptions asked) {
    SamplingOptions possible =
        wall == null && allocations == null ? asked : asked.usuallyAt(FREQUENCY_BESIDE_OTHERS);
    if (scope != null && !Events.hasTracepoint(asked)) {
      possible = possible.usuallyAt(ScopeEvents.USUAL_FREQUENCY);
    }
    CallGraph callGraph = options.callGraph();
    if (callGraph == null) {
      callGraph = options.branches() ? CallGraph.NONE : CallGraph.AUTO;
    }
    List<SampledEvent> events = new ArrayList<>(Events.choose(possible, callGraph, diagnostics));
    if (allocations != null) {
      events.add(AllocationObserver.event());
    }
    return wall == null ? events : wall.addTo(events, possible);
  }
}

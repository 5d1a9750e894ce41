package dev.footfall.probes;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resolved probes, which can be placed any number of times. Immutable. */
public final class ProbeSet {
  private final Plan plan;
  private final Path recording;
  private final List<String> warnings;

  ProbeSet(Plan plan, @Nullable Path recording, Diagnostics diagnostics) {
    this.plan = plan;
    this.recording = recording == null ? Tracer.NOWHERE : recording;
    warnings = diagnostics.texts();
  }

  /** The sites, probe by probe in the order of the specs, and within a probe by address. */
  public List<ProbeSite> sites() {
    List<ProbeSite> sites = new ArrayList<>();
    plan.probes()
        .forEach(probe -> probe.sites().forEach(site -> sites.add(new ProbeSite(probe, site))));
    return List.copyOf(sites);
  }

  /**
   * The lines that define the probes in the kernel's {@code uprobe_events}, in the group {@code
   * footfall}.
   *
   * @throws dev.footfall.FootfallException if the binary's path cannot be written in such a line
   */
  public List<String> definitions() {
    return List.copyOf(plan.definitions());
  }

  /** What the probes will miss, one line each. */
  public List<String> warnings() {
    return warnings;
  }

  /**
   * Starts a command with the probes on all its threads and children, and counts their hits. It
   * shares this process's environment, working directory and standard streams.
   *
   * @throws FootfallException without privilege, or if the command cannot be run
   */
  public ProbeSession launch(List<String> command) {
    return startCommand(command, null);
  }

  /**
   * As {@link #launch(List)}, and also tells each hit.
   *
   * @param listener gets the hits in order of time, on the session's thread. Hits are lost if it is
   *     slow.
   */
  public ProbeSession launch(List<String> command, Consumer<? super ProbeHit> listener) {
    return startCommand(command, requireNonNull(listener));
  }

  /** As {@link #launch(List)}, for a process that is running. */
  public ProbeSession attach(long pid) {
    return startOn(Arguments.id(pid), null);
  }

  /** As {@link #launch(List, Consumer)}, for a process that is running. */
  public ProbeSession attach(long pid, Consumer<? super ProbeHit> listener) {
    return startOn(Arguments.id(pid), requireNonNull(listener));
  }

  private ProbeSession startCommand(
      List<String> command, @Nullable Consumer<? super ProbeHit> listener) {
    List<String> words = Arguments.some("command", command);
    return start(
        Destination.ofCommand(recording, "probe", words),
        listener,
        tracer -> tracer.launch(words, Caller.ofLibrary()));
  }

  private ProbeSession startOn(int pid, @Nullable Consumer<? super ProbeHit> listener) {
    return start(
        Destination.ofProcess(recording, "probe", pid), listener, tracer -> tracer.attach(pid));
  }

  private ProbeSession start(
      Destination destination,
      @Nullable Consumer<? super ProbeHit> listener,
      Function<Tracer, Recorder> how) {
    Diagnostics diagnostics = new Diagnostics();
    Consumer<List<Hit>> inBatches =
        listener == null ? null : hits -> hits.forEach(hit -> listener.accept(new ProbeHit(hit)));
    Tracer tracer =
        new Tracer(
            plan,
            new Tracer.Options(destination, CallGraph.FRAME_POINTERS, false, inBatches),
            diagnostics);
    try {
      return new ProbeSession(tracer, how.apply(tracer), diagnostics);
    } catch (RuntimeException e) {
      tracer.close();
      throw e;
    }
  }
}

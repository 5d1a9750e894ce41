package dev.footfall.probes;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    plan.probes().forEach(probe -> probe.sites().forEach(site -> sites.add(siteOf(probe, site))));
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
   * Starts a command with the probes on all its threads and children. It shares this process's
   * standard streams.
   *
   * @param listener gets the hits in order of time, on the session's thread. Hits are lost if it is
   *     slow. Null only counts them.
   * @throws dev.footfall.FootfallException without privilege, or if the command cannot be run
   */
  public ProbeSession launch(List<String> command, @Nullable Consumer<ProbeHit> listener) {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("the command is empty");
    }
    return start(command, listener, tracer -> tracer.launch(command, Caller.ofLibrary()));
  }

  /** As {@link #launch}, for a process that is running. */
  public ProbeSession attach(int pid, @Nullable Consumer<ProbeHit> listener) {
    return start(List.of(), listener, tracer -> tracer.attach(pid));
  }

  private ProbeSession start(
      List<String> command, @Nullable Consumer<ProbeHit> listener, Function<Tracer, Recorder> how) {
    Diagnostics diagnostics = new Diagnostics();
    Consumer<List<Hit>> inBatches =
        listener == null ? null : hits -> hits.forEach(hit -> listener.accept(hitOf(hit)));
    Destination destination = new Destination(recording, command, null, 0);
    Tracer tracer =
        new Tracer(
            plan,
            new Tracer.Options(destination, CallGraph.FRAME_POINTERS, false, inBatches),
            diagnostics);
    try {
      return ProbeSession.run(tracer, how.apply(tracer), diagnostics);
    } catch (RuntimeException e) {
      tracer.close();
      throw e;
    }
  }

  private static ProbeSite siteOf(Probe probe, Site site) {
    return new ProbeSite(probe.name(), site.function(), site.address(), site.fileOffset());
  }

  private static ProbeHit hitOf(Hit hit) {
    Map<String, Object> arguments = new LinkedHashMap<>();
    for (int i = 0; i < hit.arguments().size(); i++) {
      Object value = hit.arguments().get(i);
      if (value != null) {
        arguments.put(hit.probe().fields().get(i).name(), value);
      }
    }
    return new ProbeHit(
        siteOf(hit.probe(), hit.site()),
        hit.pid(),
        hit.tid(),
        hit.time(),
        Collections.unmodifiableMap(arguments));
  }
}

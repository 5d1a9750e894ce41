package dev.footfall.probes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Placement;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolved probes, which can be placed any number of times. Thread-safe. */
public final class ProbeSet {
  private final Plan plan;

  /** The same probes for other tools, which take each firing for a hit. */
  private final Supplier<Plan> portable;

  private final SessionOptions options;
  private final CallContext context;

  ProbeSet(Plan plan, Supplier<Plan> portable, SessionOptions options, CallContext context) {
    this.plan = plan;
    this.portable = portable;
    this.options = options;
    this.context = context;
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
    return context.read(() -> List.copyOf(portable.get().definitions()));
  }

  /** What the probes will miss, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes the {@link #definitions} to a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void writeDefinitions(Path file) {
    context.write(file, FileKind.REPORT, definitionLines());
  }

  /** Writes the {@link #definitions} to a stream, and leaves it open. */
  public void writeDefinitions(OutputStream out) throws IOException {
    context.write(out, definitionLines());
  }

  /**
   * Defines the probes for other tools, until {@link KeptProbes#remove} is called.
   *
   * @return their events' names, as {@code perf record -e} takes them
   * @throws FootfallException without privilege
   */
  public List<String> define() {
    Plan kept = explainedForOtherTools();
    Placement.of(kept, true, context.diagnostics()).close();
    return kept.probes().stream().map(probe -> Plan.KEPT_GROUP + ":" + probe.name()).toList();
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
    return startOn(Arguments.ids(pid), null);
  }

  /** As {@link #launch(List, Consumer)}, for a process that is running. */
  public ProbeSession attach(long pid, Consumer<? super ProbeHit> listener) {
    return startOn(Arguments.ids(pid), requireNonNull(listener));
  }

  /** As {@link #attach(long)}, for several processes, until the last has ended. */
  public ProbeSession attach(long[] pids) {
    return startOn(Arguments.ids(pids), null);
  }

  /** As {@link #attach(long, Consumer)}, for several processes, until the last has ended. */
  public ProbeSession attach(long[] pids, Consumer<? super ProbeHit> listener) {
    return startOn(Arguments.ids(pids), requireNonNull(listener));
  }

  /**
   * Probes a command on this thread, and returns when it has ended.
   *
   * <p>It is for a program that, like the {@code footfall} command, stands in for the command. That
   * inherits this process's open files too. Ctrl-C, SIGTERM and SIGHUP reach it once, and end the
   * recording instead of this JVM. When the duration is over, it gets SIGTERM.
   */
  public ProbeResult run(List<String> command) {
    return runCommand(command, null);
  }

  /**
   * As {@link #run(List)}, and also tells the hits.
   *
   * @param listener gets them in order of time, some at a time, and returns whether to go on
   */
  public ProbeResult run(List<String> command, Predicate<List<ProbeHit>> listener) {
    return runCommand(command, requireNonNull(listener));
  }

  /**
   * Probes a running process on this thread, until it ends, the duration is over, or this process
   * gets Ctrl-C, SIGTERM or SIGHUP.
   */
  public ProbeResult run(long pid) {
    return runOn(Arguments.ids(pid), null);
  }

  /** As {@link #run(List, Predicate)}, for a process that is running. */
  public ProbeResult run(long pid, Predicate<List<ProbeHit>> listener) {
    return runOn(Arguments.ids(pid), requireNonNull(listener));
  }

  /** As {@link #run(long)}, for several processes, until the last has ended. */
  public ProbeResult run(long[] pids) {
    return runOn(Arguments.ids(pids), null);
  }

  /** As {@link #run(long, Predicate)}, for several processes, until the last has ended. */
  public ProbeResult run(long[] pids, Predicate<List<ProbeHit>> listener) {
    return runOn(Arguments.ids(pids), requireNonNull(listener));
  }

  private Plan explainedForOtherTools() {
    Plan explained = context.read(portable);
    context.run(() -> explained.explainForOtherTools(context.diagnostics()));
    return explained;
  }

  private OutputFile.Content definitionLines() {
    String lines = String.join("\n", explainedForOtherTools().definitions()) + "\n";
    return out -> out.write(lines.getBytes(UTF_8));
  }

  private ProbeResult runCommand(
      List<String> command, @Nullable Predicate<List<ProbeHit>> listener) {
    List<String> words = Arguments.some("command", command);
    ForegroundProbing run = new ForegroundProbing(plan, listener);
    return run.toEnd(
        options.forCommand(words, run.hits()), (tracer, caller) -> tracer.launch(words, caller));
  }

  private ProbeResult runOn(List<Integer> pids, @Nullable Predicate<List<ProbeHit>> listener) {
    ForegroundProbing run = new ForegroundProbing(plan, listener);
    return run.toEnd(options.forProcesses(pids, run.hits()), (tracer, _) -> tracer.attach(pids));
  }

  private ProbeSession startCommand(
      List<String> command, @Nullable Consumer<? super ProbeHit> listener) {
    List<String> words = Arguments.some("command", command);
    return start(
        options.forCommand(words, oneByOne(listener)),
        tracer -> tracer.launch(words, Caller.ofLibrary()));
  }

  private ProbeSession startOn(List<Integer> pids, @Nullable Consumer<? super ProbeHit> listener) {
    return start(options.forProcesses(pids, oneByOne(listener)), tracer -> tracer.attach(pids));
  }

  private static @Nullable Consumer<List<Hit>> oneByOne(
      @Nullable Consumer<? super ProbeHit> listener) {
    return listener == null
        ? null
        : hits -> hits.forEach(hit -> listener.accept(new ProbeHit(hit)));
  }

  private ProbeSession start(Tracer.Options chosen, Function<Tracer, Recorder> how) {
    Diagnostics diagnostics = new CallContext(false).diagnostics();
    Tracer tracer = new Tracer(plan, chosen, diagnostics);
    try {
      return new ProbeSession(tracer, ChangedFiles.guard(() -> how.apply(tracer)), diagnostics);
    } catch (RuntimeException e) {
      tracer.close();
      throw e;
    }
  }
}

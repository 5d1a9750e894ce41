package dev.footfall.probes;

import static java.util.Objects.requireNonNull;

import dev.footfall.CodeSources;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.facade.RecordingLimits;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.probe.plan.PlanOptions.Reader;
import dev.footfall.profiles.CallGraphMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Finds the instructions that specs mean in one x86-64 or AArch64 binary. Not thread-safe. */
public final class ProbeResolver {
  private final Path binary;
  private final ReadSettings settings = new ReadSettings();
  private boolean latency;
  private boolean kernelReturns;
  private boolean keep;
  private boolean records;
  private Path recording = Tracer.NOWHERE;
  private CallGraph callGraph = CallGraph.AUTO;
  private RecordingLimits limits = RecordingLimits.NONE;

  /** A resolver for an executable, a shared library or a Dart AOT snapshot. */
  public ProbeResolver(Path binary) {
    this.binary = requireNonNull(binary);
  }

  /** Also looks for code in these places, which must exist. May be repeated. */
  public ProbeResolver sources(CodeSources places) {
    settings.add(places);
    return this;
  }

  /** Also looks in this directory for the binary's debug file. May be repeated. */
  public ProbeResolver symbolDir(Path directory) {
    settings.addSymbolDir(directory);
    return this;
  }

  /** Looks for the debug file first in this copy of the binary's file system. */
  public ProbeResolver symfs(Path directory) {
    settings.setSymfs(directory);
    return this;
  }

  /**
   * Whether functions are timed. Each then gets a second probe, {@code NAME__return}. The default
   * is false.
   */
  public ProbeResolver latency(boolean enabled) {
    latency = enabled;
    return this;
  }

  /**
   * Whether returns are always caught by the kernel's return probes, which replace the return
   * address and so break exceptions. The default is false: they are used only where the code shows
   * that they do no harm.
   */
  public ProbeResolver kernelReturns(boolean enabled) {
    kernelReturns = enabled;
    return this;
  }

  /**
   * Has a session keep its hits, with their stacks, as a perf.data. An older file becomes {@code
   * .old}.
   */
  public ProbeResolver recordTo(Path file) {
    recording = requireNonNull(file);
    records = true;
    return this;
  }

  /**
   * Says how {@link #recordTo} finds callers: {@code auto}, the default, {@code fp}, {@code
   * dwarf[,BYTES]} or {@code none}. Any other text is an {@link IllegalArgumentException}.
   */
  public ProbeResolver callGraph(String method) {
    callGraph = CallGraph.parse(method);
    return this;
  }

  /** Ends a session after this time. */
  public ProbeResolver duration(Duration limit) {
    limits = limits.withDuration(limit);
    return this;
  }

  /**
   * Gives each CPU a ring buffer of this many pages, from 1 to 16,384, rounded up to a power of
   * two. By default the rate of data decides.
   */
  public ProbeResolver mmapPages(int pages) {
    limits = limits.withRingPages(pages);
    return this;
  }

  /**
   * Whether the probes stay defined after a session, as {@link KeptProbes}. The default is false.
   */
  public ProbeResolver keep(boolean enabled) {
    keep = enabled;
    return this;
  }

  /** As {@link #resolve(List)}. */
  public ProbeSet resolve(String... specs) {
    return resolve(List.of(specs));
  }

  /**
   * Resolves specs as the {@code probe} command takes them: {@code [NAME=]PLACE[%return]
   * [ARGUMENT...]}.
   *
   * @throws dev.footfall.FootfallException if one names nothing, is ambiguous or cannot be probed
   */
  public ProbeSet resolve(List<String> specs) {
    List<String> wanted = Arguments.some("spec", specs);
    CallContext context = settings.newCall();
    RecordingReader reader = settings.newReader(context.diagnostics());
    boolean callers = records && callGraph.method() == CallGraphMethod.FP;
    PlanOptions forOthers = new PlanOptions(latency, kernelReturns, callers);
    Reader own = records ? Reader.RECORDING : Reader.SUMMARY;
    PlanOptions options = keep ? forOthers : new PlanOptions(latency, kernelReturns, callers, own);
    Plan plan =
        context.read(() ->
            Plan.of(reader.locator().open(binary, null), wanted, options, context.diagnostics()));
    Supplier<Plan> portable =
        keep ? () -> plan : () -> Plan.of(plan.binary(), wanted, forOthers, context.diagnostics());
    return new ProbeSet(
        plan, portable, new SessionOptions(recording, callGraph, limits, keep), context);
  }
}

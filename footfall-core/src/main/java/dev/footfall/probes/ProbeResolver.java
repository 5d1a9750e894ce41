package dev.footfall.probes;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.facade.ReadSettings;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the instructions that specs mean in one x86-64 or AArch64 binary. Not thread-safe. */
public final class ProbeResolver {
  private final Path binary;
  private final ReadSettings settings = new ReadSettings();
  private boolean latency;
  private boolean kernelReturns;
  private @Nullable Path recording;

  /** A resolver for an executable, a shared library or a Dart AOT snapshot. */
  public ProbeResolver(Path binary) {
    this.binary = requireNonNull(binary);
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
   * Whether returns are caught by the kernel's return probes, which replace the return address and
   * so break exceptions. The default is false: the function's own returns and tail calls are
   * probed.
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
    RecordingReader reader = settings.newReader();
    Binary opened = reader.locator().open(binary, null);
    PlanOptions options = new PlanOptions(latency, kernelReturns, recording != null);
    Plan plan = Plan.of(opened, wanted, options, reader.diagnostics());
    return new ProbeSet(plan, recording, reader.diagnostics());
  }
}

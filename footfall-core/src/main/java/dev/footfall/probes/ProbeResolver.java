package dev.footfall.probes;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the instructions that specs mean in one x86-64 or AArch64 binary. Not thread-safe. */
public final class ProbeResolver {
  private final Path binary;
  private final List<Path> symbolDirs = new ArrayList<>();
  private boolean latency;
  private boolean kernelReturns;
  private @Nullable Path recording;

  /** A resolver for an executable, a shared library or a Dart AOT snapshot. */
  public ProbeResolver(Path binary) {
    this.binary = binary;
  }

  /** Also looks in a directory for the binary's debug file. */
  public ProbeResolver symbolDir(Path directory) {
    symbolDirs.add(directory);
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
    recording = file;
    return this;
  }

  /**
   * Resolves specs as the {@code probe} command takes them: {@code [NAME=]PLACE[%return]
   * [ARGUMENT...]}.
   *
   * @throws dev.footfall.FootfallException if one names nothing, is ambiguous or cannot be probed
   */
  public ProbeSet resolve(String... specs) {
    if (specs.length == 0) {
      throw new IllegalArgumentException("there is no spec");
    }
    Diagnostics diagnostics = new Diagnostics();
    Binary opened =
        new BinaryLocator(new SymbolPaths(null, symbolDirs), diagnostics).open(binary, null);
    PlanOptions options = new PlanOptions(latency, kernelReturns, recording != null);
    return new ProbeSet(
        Plan.of(opened, List.of(specs), options, diagnostics), recording, diagnostics);
  }
}

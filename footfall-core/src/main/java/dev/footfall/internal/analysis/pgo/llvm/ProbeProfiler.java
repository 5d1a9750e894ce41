package dev.footfall.internal.analysis.pgo.llvm;

import dev.footfall.internal.analysis.pgo.binary.Coverage;
import dev.footfall.internal.elf.PseudoProbes;
import dev.footfall.internal.elf.PseudoProbes.Instance;
import dev.footfall.internal.elf.PseudoProbes.Probe;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.FunctionCounts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Charges the counts of addresses to pseudo-probes, whoever the callers were. */
final class ProbeProfiler {
  private final ProbedFunctions code;
  private final Map<String, FunctionCounts> functions = new HashMap<>();
  private final Map<Instance, FunctionCounts> instances = new HashMap<>();

  private ProbeProfiler(ProbedFunctions code) {
    this.code = code;
  }

  /**
   * The probes of a function that ran get at least 0, and with {@code zeroForAll} those of a callee
   * too.
   */
  static Collection<FunctionCounts> profile(
      ProbedFunctions code, BranchCounts counts, boolean zeroForAll) {
    ProbeProfiler profiler = new ProbeProfiler(code);
    Coverage coverage = new Coverage(counts.ranges());
    Set<ProbedFunctions.Function> ran = new HashSet<>();
    counts.ranges().forEach((first, _, _) -> ran.add(code.functionAt(first)));
    ran.remove(null);
    for (int i = 0; i < code.probes.size(); i++) {
      Probe probe = code.probes.get(i);
      long count = coverage.at(probe.address());
      boolean isKnown = count > 0 || zeroForAll || ran.contains(code.functionAt(probe.address()));
      if (isKnown && !code.isMisplaced(i)) {
        profiler.add(probe, count);
      }
    }
    counts.branches().forEach(profiler::addCall);
    for (FunctionCounts function : profiler.functions.values()) {
      function.sumUpTotals();
      function.raiseToCalls();
    }
    return profiler.functions.values();
  }

  private void add(Probe probe, long count) {
    FunctionCounts function = countsOf(probe.in());
    function.site(probe.number(), probe.discriminator()).add(count);
    if (probe.number() == PseudoProbes.ENTRY) {
      function.addEntries(count);
    }
  }

  private void addCall(long from, long to, long count) {
    Probe call = code.probes.callAt(from);
    String callee = call == null ? null : code.calleeAt(to);
    if (call != null && callee != null) {
      countsOf(call.in()).site(call.number(), 0).addTarget(callee, count);
    }
  }

  private FunctionCounts countsOf(Instance instance) {
    FunctionCounts counts = instances.get(instance);
    if (counts == null) {
      Instance caller = instance.caller();
      String name = instance.function().name();
      counts =
          caller == null || instance.call() == 0
              ? functions.computeIfAbsent(name, FunctionCounts::new)
              : countsOf(caller).site(instance.call(), 0).inline(name);
      counts.setChecksum(instance.function().checksum());
      instances.put(instance, counts);
    }
    return counts;
  }
}

package dev.footfall.fuzz;

import dev.footfall.agent.JitFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The kinds of input, by name. */
final class Targets {
  private static final Map<String, Target> ALL = new LinkedHashMap<>();

  static {
    // Events and text.
    ALL.put("perf-data", new PerfDataTarget());
    ALL.put("java", new JavaTarget());
    ALL.put("named-frames", new NamedFramesTarget());
    ALL.put("own-records", new OwnRecordsTarget());
    ALL.put("parts", new PartsTarget());
    ALL.put("script", new ScriptTarget());
    ALL.put("jitdump", new JitTarget(JitFormat.PERF_JITDUMP));
    ALL.put("oprofile", new JitTarget(JitFormat.OPROFILE_DUMP));
    ALL.put("perf-map", new JitTarget(JitFormat.PERF_MAP));
    ALL.put("pt", new TraceTarget());
    ALL.put("kernel-trace", new KernelTarget(KernelTarget.Part.RECORDING));
    ALL.put("kcore", new KernelTarget(KernelTarget.Part.CODE));
    ALL.put("kallsyms", new KernelTarget(KernelTarget.Part.SYMBOLS));
    ALL.put("pack", new PackTarget());
    ALL.put("merge", new MergeTarget());
    ALL.put("folded", new FoldedTarget());
    ALL.put("pprof", new PprofTarget());
    ALL.put("jfr", new JfrTarget());
    ALL.put("cpuprofile", new CpuProfileTarget());
    ALL.put("gperftools", new GperftoolsTarget());
    ALL.put("compressed", new CompressedTarget());

    // Code and names.
    ALL.put("elf", new ElfTarget());
    ALL.put("dwarf", new DwarfTarget());
    ALL.put("debug-file", new DebugFileTarget());
    ALL.put("bolt-table", new BoltTableTarget());
    ALL.put("cfi", new CfiTarget());
    ALL.put("pseudo-probes", new PseudoProbeTarget());
    ALL.put("go-table", new GoTableTarget());
    ALL.put("usdt", new UsdtTarget());
    ALL.put("demangle", new DemangleTarget());
    ALL.put("probe-spec", new ProbeSpecTarget());
  }

  private Targets() {}

  static List<String> names() {
    return List.copyOf(ALL.keySet());
  }

  static Target named(String name) {
    Target target = ALL.get(name);
    if (target == null) {
      throw new IllegalArgumentException("there is no target '" + name + "'; there are " + names());
    }
    return target;
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.symbols.Binary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The probes for some specs in one binary.
 *
 * @param allocations null unless a probe is where a runtime shows its allocations
 */
public record Plan(
    Binary binary, Isa isa, List<Probe> probes, @Nullable AllocationProbe allocations) {
  /** The group of the probes that outlive a run. */
  public static final String KEPT_GROUP = "footfall";

  /** Fails on the first spec that names nothing, several things, or what cannot be probed. */
  public static Plan of(
      Binary binary, List<String> specs, PlanOptions options, Diagnostics diagnostics) {
    ProbedCode code = new ProbedCode(binary, diagnostics);
    return new Planner(code, options).plan(specs);
  }

  /**
   * The binary's absolute path. A path through {@code /proc} may lead into a container, and stays.
   */
  public Path path() {
    Path absolute = binary.path().toAbsolutePath();
    try {
      return absolute.startsWith("/proc") ? absolute : absolute.toRealPath();
    } catch (IOException e) {
      throw new FootfallException(binary.path().toString(), e);
    }
  }

  /** The lines for {@code uprobe_events}. */
  public List<String> definitions() {
    String path = path().toString();
    if (!KernelText.isWord(path)) {
      throw new FootfallException(
          Text.printable(path)
              + ": a definition cannot hold a path with a space, a # or a control character; use a hard link, or --keep");
    }
    List<String> lines = new ArrayList<>();
    probes.forEach(probe -> lines.addAll(probe.definitions(KEPT_GROUP, path)));
    return lines;
  }

  /** Tells what the kernel's definitions cannot say, and another tool that uses them must know. */
  public void explainForOtherTools(Diagnostics diagnostics) {
    for (Probe probe : probes) {
      if (probe.filter() != null) {
        diagnostics.warn(
            probe.name()
                + ": has conditional tail calls; to count only those taken, give perf --filter '"
                + probe.filter()
                + "'");
      }
      for (ProbedInstruction site : probe.sites()) {
        for (int i = 0; i < probe.fields().size(); i++) {
          Fetch fetch = site.fetches().get(i);
          if (fetch != null && fetch.index() != null && probe.fields().get(i).isArgument()) {
            diagnostics.warn(
                probe.name()
                    + ": at "
                    + Text.hex(site.address())
                    + ", "
                    + probe.fields().get(i).name()
                    + " is element "
                    + Field.INDEX
                    + i
                    + " of the "
                    + fetch.index().scale()
                    + "-byte elements in "
                    + Field.WINDOW
                    + i);
          }
          if (fetch != null && fetch.correction() != 0 && probe.fields().get(i).isArgument()) {
            diagnostics.warn(
                probe.name()
                    + ": at "
                    + Text.hex(site.address())
                    + ", add "
                    + fetch.correction()
                    + " to what the kernel gives for "
                    + probe.fields().get(i).name());
          }
        }
      }
    }
  }
}

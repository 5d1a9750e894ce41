package dev.footfall.internal.probe;

import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.probe.bpf.KernelTally;
import dev.footfall.internal.probe.fetch.Registers;
import dev.footfall.internal.probe.plan.Field;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.Use;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Leaves to the kernel those probes of which only a count or a histogram is wanted. */
final class KernelTallies {
  private final Map<Integer, KernelTally> running = new HashMap<>();
  private final Map<Integer, KernelTally.Totals> finished = new HashMap<>();

  synchronized void start(Plan plan, List<TracepointFormat> formats, Target target) {
    if (target instanceof Child && hasMapped(target.pid(), plan)) {
      return;
    }
    for (int i = 0; i < formats.size(); i++) {
      Probe probe = plan.probes().get(i);
      boolean isTimed = isPlainlyTimed(plan, i);
      // A filter would be applied only after the program, and a return probe is not by process.
      if (isTimed || (probe.isPlainCount() && probe.filter() == null && !probe.isKernelReturn())) {
        Long exit = isTimed ? formats.get(i + 1).id() : null;
        KernelTally tally = KernelTally.start(formats.get(i).id(), exit, target.pid());
        if (tally != null) {
          running.put(i, tally);
        }
      }
    }
  }

  /** Ends them, and gives their totals by the index of the probe, or of that on the entry. */
  synchronized Map<Integer, KernelTally.Totals> finish() {
    running.forEach((index, tally) -> finished.put(index, tally.finish()));
    running.clear();
    return finished;
  }

  /** One function without arguments, whose returns the kernel catches. */
  private static boolean isPlainlyTimed(Plan plan, int index) {
    Probe entry = plan.probes().get(index);
    if (entry.role() != Probe.Role.LATENCY_ENTRY || plan.isa() != Isa.X86_64) {
      return false;
    }
    Probe exit = plan.probes().get(index + 1);
    return exit.isKernelReturn()
        && hasOnlyFrame(entry)
        && hasOnlyFrame(exit)
        && Registers.X86_64.emptyFrame().equals(entry.sites().getFirst().fetches().getFirst());
  }

  private static boolean hasOnlyFrame(Probe probe) {
    return probe.sites().size() == 1
        && probe.has(Use.HIT)
        && probe.fields().size() == 1
        && probe.indexOf(Field.FRAME) == 0;
  }

  /** Events wait for a command's exec. A program would also count what the child does before. */
  private static boolean hasMapped(int pid, Plan plan) {
    try {
      ProcessMaps maps = ProcessMaps.read(pid);
      for (ProcessMaps.Region region : maps.regions()) {
        if (region.isFile()
            && region.isExecutable()
            && Files.isSameFile(maps.fileOf(region), plan.path())) {
          return true;
        }
      }
      return false;
    } catch (FootfallException | IOException e) {
      return true;
    }
  }
}

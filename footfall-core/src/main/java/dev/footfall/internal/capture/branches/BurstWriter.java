package dev.footfall.internal.capture.branches;

import dev.footfall.internal.isa.x86.Burst;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a burst as one sample with a branch stack, and one sample for each read of a vtable. */
public final class BurstWriter {
  private final RecordEncoder branches;
  private final RecordEncoder loads;
  private final SampleValues values = new SampleValues();

  /** The encoders are those of {@link #branchEvent} and {@link #loadEvent}. */
  public BurstWriter(RecordEncoder branches, RecordEncoder loads) {
    this.branches = branches;
    this.loads = loads;
  }

  public static AttrBuilder branchEvent() {
    return new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf("cpu-clock"))
        .flags(EventAttr.EXCLUDE_KERNEL | AttrBuilder.EXCLUDE_HYPERVISOR)
        .period(1)
        .samples(SampleField.PERIOD)
        .branches(AttrBuilder.BRANCH_ANY | AttrBuilder.BRANCH_USER);
  }

  /** It has empty branch stacks, since {@code perf script -F brstack} wants them of every event. */
  public static AttrBuilder loadEvent() {
    return branchEvent().samples(SampleField.ADDR);
  }

  /** As the hardware would have at the burst's end: the newest branch first. */
  void write(Family.Member thread, Burst burst, long period) {
    long time = Clock.MONOTONIC.nanoseconds();
    int newest = burst.branchCount() - 1;
    values.at(CpuMode.USER, burst.to(newest)).period(period);
    for (int i = newest; i >= 0; i--) {
      values.branch(burst.from(i), burst.to(i), false);
    }
    branches.at(time).sample(thread.process.pid, thread.tid, values);
    for (int i = 0; i < burst.loadCount(); i++) {
      if (looksLikeVtableRead(thread.process.regions, burst.loadAddress(i), burst.loadValue(i))) {
        values.at(CpuMode.USER, burst.loadInstruction(i)).dataAddress(burst.loadAddress(i));
        loads.at(time).sample(thread.process.pid, thread.tid, values);
      }
    }
  }

  /** A pointer to code, from a file's data. Symbols later tell vtables from other such tables. */
  private static boolean looksLikeVtableRead(
      List<ProcessMaps.Region> regions, long address, long value) {
    ProcessMaps.Region target = find(regions, value);
    ProcessMaps.Region table =
        target != null && target.isExecutable() ? find(regions, address) : null;
    return table != null && table.isFile();
  }

  private static ProcessMaps.@Nullable Region find(List<ProcessMaps.Region> regions, long address) {
    int low = 0;
    for (int high = regions.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(regions.get(middle).end(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < regions.size() && regions.get(low).contains(address) ? regions.get(low) : null;
  }
}

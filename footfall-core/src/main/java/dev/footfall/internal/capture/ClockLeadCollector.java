package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.tables.RecentMap;
import java.util.Map;

/** Notes the clock of each process that writes a JIT dump in another time namespace than ours. */
final class ClockLeadCollector implements RecordObserver {
  private static final int MOST_PROCESSES = 16_384;

  private final FeatureSections features;
  private final Map<Integer, Long> leads = new RecentMap<>(MOST_PROCESSES);

  ClockLeadCollector(FeatureSections features) {
    this.features = features;
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.MMAP2) {
      MmapRecord mmap = MmapRecord.read(record);
      if (DumpNames.pidInAnyName(Text.baseName(mmap.path())) != DumpNames.NO_PID) {
        long lead = TimeNamespace.leadOf(mmap.pid());
        if (lead != 0) {
          leads.put(mmap.pid(), lead);
        }
      }
    }
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    finish(ending);
    leads.keySet().removeIf(Tasks::hasEnded);
  }

  @Override
  public void finish(ByteSink additions) {
    if (!leads.isEmpty()) {
      features.clockLeads(leads);
    }
  }
}

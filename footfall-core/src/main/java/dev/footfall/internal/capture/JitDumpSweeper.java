package dev.footfall.internal.capture;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.DumpFormat;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import java.io.File;
import java.util.HashSet;
import java.util.Set;

/** Notes the JIT dumps that a runtime wrote at our request, so that they can be removed. */
final class JitDumpSweeper implements RecordObserver {
  private final Set<String> dumps = new HashSet<>();

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.MMAP2) {
      MmapRecord mmap = MmapRecord.read(record);
      if (Text.baseName(mmap.path()).equals(DumpFormat.PERF.fileName(mmap.pid()))) {
        dumps.add(mmap.path());
      }
    }
  }

  void sweep() {
    for (String dump : dumps) {
      new File(dump).delete();
    }
  }
}

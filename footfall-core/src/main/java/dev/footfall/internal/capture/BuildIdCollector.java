package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.files.MappedFiles;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;

/**
 * Has the mapped files identified and kept, and lists their build ids where perf and other readers
 * look for them.
 */
final class BuildIdCollector implements RecordObserver {
  private final FeatureSections features;
  private final MappedFiles files;

  BuildIdCollector(FeatureSections features, Diagnostics diagnostics) {
    this.features = features;
    files = new MappedFiles(diagnostics);
  }

  @Override
  public void sideband(PerfRecord record) {
    files.accept(record);
    if (record.type() == RecordType.MMAP2 && record.cpuMode() == CpuMode.KERNEL) {
      MmapRecord mmap = MmapRecord.read(record);
      if (mmap.path().startsWith(KernelCode.NAME) && mmap.buildId() != null) {
        features.buildId(new BuildIdEntry(KernelCode.NAME, mmap.buildId(), CpuMode.KERNEL));
      }
    }
  }

  @Override
  public long longestRoundNanos() {
    return files.longestRoundNanos();
  }

  @Override
  public void endRound(ByteSink additions) {
    files.endRound(additions);
  }

  @Override
  public void finish(ByteSink additions) {
    files.finish(additions);
    files
        .buildIds()
        .forEach((path, id) -> features.buildId(new BuildIdEntry(path, id, CpuMode.USER)));
  }
}

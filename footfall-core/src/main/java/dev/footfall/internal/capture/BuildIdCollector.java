package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the build id of every file that was mapped, where perf and other readers look for it. */
final class BuildIdCollector implements RecordObserver {
  private final FeatureSections features;
  private final Map<String, @Nullable String> idsByPath = new LinkedHashMap<>();

  BuildIdCollector(FeatureSections features) {
    this.features = features;
  }

  /** Null if the file has none, or is no readable ELF file. */
  static @Nullable String read(Path file) {
    try {
      return ElfFile.open(file).buildId();
    } catch (FootfallException e) {
      return null;
    }
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() != RecordType.MMAP2) {
      return;
    }
    MmapRecord mmap = MmapRecord.read(record);
    if (mmap.path().startsWith(KernelCode.NAME) && mmap.buildId() != null) {
      features.buildId(new BuildIdEntry(KernelCode.NAME, mmap.buildId(), CpuMode.KERNEL));
    } else if (mmap.path().startsWith("/") && !AnonymousMemory.isNamedBy(mmap.path())) {
      idsByPath.putIfAbsent(mmap.path(), mmap.buildId());
    }
  }

  /** Files are opened only now, and only where the kernel did not give their ids. */
  @Override
  public void finish(ByteSink additions) {
    idsByPath.forEach((path, known) -> {
      String id = known == null ? read(ForeignPaths.nearest(path)) : known;
      if (id != null) {
        features.buildId(new BuildIdEntry(path, id, CpuMode.USER));
      }
    });
  }
}

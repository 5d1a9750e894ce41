package dev.footfall.internal.analysis.script;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import java.util.HashMap;
import java.util.Map;

/** Calls code objects what {@code perf script} calls them, since pipelines match on these names. */
final class FileNames {
  private final Map<String, String> byOwnName = new HashMap<>();

  FileNames(PerfData data) {
    byOwnName.put(AnonymousMemory.DATA, "//anon");
    data.forEachSideband(record -> {
      if (record.type() == RecordType.MMAP || record.type() == RecordType.MMAP2) {
        add(MmapRecord.read(record), record.cpuMode());
      }
    });
    for (BuildIdEntry entry : data.features().buildIds()) {
      if (entry.mode() == CpuMode.KERNEL) {
        addModule(entry.path());
      }
    }
  }

  String of(CodeObject object) {
    return byOwnName.getOrDefault(object.path(), object.path());
  }

  private void add(MmapRecord mmap, CpuMode mode) {
    if (mode != CpuMode.KERNEL && AnonymousMemory.isNamedBy(mmap.path())) {
      byOwnName.put(
          AnonymousMemory.codeOf(mmap.pid()), "/tmp/" + JitFormat.PERF_MAP.fileName(mmap.pid()));
    }
  }

  private void addModule(String path) {
    if (path.startsWith("/")) {
      byOwnName.put("[" + KernelCode.moduleName(path) + "]", path);
    }
  }
}

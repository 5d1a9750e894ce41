package dev.footfall.internal.capture.files;

import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes the code of a running process as the kernel would have, had it been asked in time. */
public final class RunningCode {
  private RunningCode() {}

  /**
   * With the rest of each file that has code, where perf's unwinder finds call-frame information.
   */
  public static List<MmapRecord> of(ProcessMaps maps) {
    Map<String, @Nullable String> buildIds = new HashMap<>();
    for (ProcessMaps.Region region : maps.regions()) {
      if (region.isExecutable()
          && region.isFile()
          && !AnonymousMemory.isNamedBy(region.path())
          && !buildIds.containsKey(keyOf(region))) {
        try (PinnedFile file = LiveFiles.open(LiveMapping.of(maps.pid(), region), List.of())) {
          buildIds.put(keyOf(region), file == null ? null : LiveFiles.buildIdOf(file));
        }
      }
    }
    List<MmapRecord> code = new ArrayList<>();
    for (ProcessMaps.Region region : maps.regions()) {
      if (region.isExecutable() || buildIds.containsKey(keyOf(region))) {
        code.add(
            new MmapRecord(
                maps.pid(),
                maps.pid(),
                region.start(),
                region.size(),
                region.fileOffset(),
                region.isExecutable(),
                pathOf(region),
                buildIds.get(keyOf(region))));
      }
    }
    return code;
  }

  /** A process may have a file and the one that replaced it at the same time. */
  private static String keyOf(ProcessMaps.Region region) {
    return Long.toString(region.inode()).concat(region.path());
  }

  private static String pathOf(ProcessMaps.Region region) {
    String path = region.path().isEmpty() ? "//anon" : region.path();
    return region.deleted() ? path.concat(RecordedFile.DELETED) : path;
  }
}

package dev.footfall.internal.capture.storage;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the first build id that each path has in one file, where perf's tools look for it. */
final class BuildIdList {
  /** The records have the ids too, so footfall needs none of the list. */
  private static final int MOST_PATHS = 16_384;

  private final LiveRecords reader;
  private final Map<String, BuildIdEntry> byPath = new LinkedHashMap<>();

  BuildIdList(List<DeclaredEvent> events) {
    reader = new LiveRecords(events);
  }

  void follow(byte[] records) {
    Bytes bytes = Bytes.of("records", records);
    for (long at = 0; at < records.length; at += LiveRecords.sizeAt(bytes, at)) {
      if (bytes.i32(at) == RecordType.MMAP2) {
        PerfRecord record = reader.moveTo(bytes, at);
        mapped(MmapRecord.read(record), record.cpuMode());
      } else if (bytes.i32(at) == RecordType.EVENT_TYPE) {
        noted(reader.moveTo(bytes, at));
      }
    }
  }

  /** Adds the list to a file's features, and begins an empty one. */
  void moveTo(FeatureSections features) {
    byPath.values().forEach(features::buildId);
    byPath.clear();
  }

  private void mapped(MmapRecord mmap, CpuMode mode) {
    if (mode == CpuMode.KERNEL && mmap.path().startsWith(KernelCode.NAME)) {
      add(KernelCode.NAME, mmap.buildId(), mode);
    } else if (mode == CpuMode.USER
        && mmap.executable()
        && !mmap.path().equals(RecordedFile.VDSO)) {
      add(mmap.path(), mmap.buildId(), mode);
    }
  }

  private void noted(PerfRecord record) {
    MappingNote note = MappingNotes.includes(record) ? MappingNotes.noteIn(record) : null;
    FileIdentity identity = note == null ? null : note.identity();
    if (note != null && identity != null) {
      add(note.path(), identity.buildId(), CpuMode.USER);
    }
  }

  private void add(String path, @Nullable String id, CpuMode mode) {
    if (id != null && byPath.size() < MOST_PATHS) {
      byPath.putIfAbsent(path, new BuildIdEntry(path, id, mode));
    }
  }
}

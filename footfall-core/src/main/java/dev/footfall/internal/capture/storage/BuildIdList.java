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
import dev.footfall.internal.symbols.BinaryCache;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Lists the first build id that each path has in one file, where perf's tools look for it, and
 * tells the {@link BinaryCache} that the file's binaries are in use.
 */
final class BuildIdList {
  /** The records have the ids too, so footfall needs none of the list. */
  private static final int MOST_PATHS = 16_384;

  private static final long MARK_NANOS = TimeUnit.HOURS.toNanos(1);

  private final LiveRecords reader;
  private final Map<String, BuildIdEntry> byPath = new LinkedHashMap<>();
  private final Set<FileIdentity> binaries = new HashSet<>();
  private long lastMark = System.nanoTime();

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
    if (System.nanoTime() - lastMark > MARK_NANOS) {
      lastMark = System.nanoTime();
      binaries.forEach(BinaryCache::markUsed);
    }
  }

  /** Adds the list to a file's features, and begins an empty one. */
  void moveTo(FeatureSections features) {
    byPath.values().forEach(features::buildId);
    byPath.clear();
    binaries.clear();
  }

  private void mapped(MmapRecord mmap, CpuMode mode) {
    String id = mmap.buildId();
    if (id == null) {
      return;
    }
    if (mode == CpuMode.KERNEL && mmap.path().startsWith(KernelCode.NAME)) {
      byPath.put(KernelCode.NAME, new BuildIdEntry(KernelCode.NAME, id, mode));
    } else if (mode == CpuMode.USER
        && mmap.executable()
        && !mmap.path().equals(RecordedFile.VDSO)) {
      add(mmap.path(), new FileIdentity(FileIdentity.Kind.BUILD_ID, id));
    }
  }

  private void noted(PerfRecord record) {
    MappingNote note = MappingNotes.includes(record) ? MappingNotes.noteIn(record) : null;
    FileIdentity identity = note == null ? null : note.identity();
    if (note != null && identity != null) {
      add(note.path(), identity);
    }
  }

  private void add(String path, FileIdentity identity) {
    if (binaries.size() < MOST_PATHS) {
      binaries.add(identity);
    }
    if (identity.buildId() != null && byPath.size() < MOST_PATHS) {
      byPath.putIfAbsent(path, new BuildIdEntry(path, identity.hex(), CpuMode.USER));
    }
  }
}

package dev.footfall.internal.capture.files;

import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mapping of code, as its record told it.
 *
 * @param time 0 if it was there before the recording began
 * @param inode 0 if the record has none
 * @param ancestors the recorded processes that this one descends from, nearest first
 */
record Sighting(MmapRecord mmap, long time, long inode, List<Integer> ancestors) {
  long end() {
    return mmap.start() + mmap.size();
  }

  boolean overlaps(MmapRecord other) {
    return other.start() < end() && mmap.start() < other.start() + other.size();
  }

  String path() {
    return RecordedFile.plainPath(mmap.path());
  }

  LiveMapping toLive() {
    long age = Clock.MONOTONIC.nanoseconds() - time;
    // In this order, a delay cannot make a file that was written just before the exec look newer.
    Instant since = time == 0 ? null : Instant.now().minusNanos(age);
    return new LiveMapping(
        mmap.pid(), mmap.tid(), mmap.start(), end(), path(), inode, mmap.buildId(), since);
  }

  MappingNote note(MappingNote.Kind kind, @Nullable FileIdentity identity) {
    return MappingNote.of(mmap, time, kind, identity);
  }
}

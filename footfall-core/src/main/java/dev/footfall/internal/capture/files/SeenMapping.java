package dev.footfall.internal.capture.files;

import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mapping of code, as its record told it.
 *
 * @param time 0 if it was there before the recording began
 * @param inode 0 if the record has none
 * @param ancestors the recorded processes that this one descends from, nearest first
 */
record SeenMapping(MmapRecord mmap, long time, long inode, List<Integer> ancestors) {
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
    return LiveMapping.of(mmap, time, inode);
  }

  MappingNote note(MappingNote.Kind kind, @Nullable FileIdentity identity) {
    return MappingNote.of(mmap, time, kind, identity);
  }
}

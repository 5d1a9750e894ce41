package dev.footfall.internal.capture.files;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import dev.footfall.internal.symbols.live.LoadedImage;
import dev.footfall.internal.tables.RecentMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens the file of each mapping while that is still possible, takes its identity and has it kept.
 * One thread at a time calls it.
 */
final class FileExaminer {
  /** A file that has been forgotten is only examined again. */
  private static final int MOST_REMEMBERED = 4096;

  private final Keeper keeper;
  private final Consumer<MappingNote> notes;
  private final Map<String, FileIdentity> identityByVersion = new RecentMap<>(MOST_REMEMBERED);

  /** The mappings that need no second look, by {@link #keyOf}. */
  private final Set<String> settled =
      Collections.synchronizedSet(Collections.newSetFromMap(new RecentMap<>(MOST_REMEMBERED)));

  FileExaminer(Keeper keeper, Consumer<MappingNote> notes) {
    this.keeper = keeper;
    this.notes = notes;
  }

  /** Any thread may ask. */
  boolean isSettled(SeenMapping sighting) {
    return settled.contains(keyOf(sighting));
  }

  /** With no build id, the same inode may have been rewritten, so only a JIT's file is settled. */
  private static String keyOf(SeenMapping sighting) {
    MmapRecord mmap = sighting.mmap();
    return mmap.buildId() != null
        ? String.join(" ", mmap.buildId(), mmap.path())
        : String.join(
            " ", Integer.toString(mmap.pid()), Long.toString(sighting.inode()), mmap.path());
  }

  void examine(SeenMapping sighting) {
    if (isSettled(sighting)) {
      return;
    }
    LiveMapping mapping = sighting.toLive();
    FileIdentity identity = null;
    MappingNote.Kind kind = MappingNote.Kind.UNOPENED;
    PinnedFile file = LiveFiles.open(mapping, sighting.ancestors());
    if (file == null) {
      identity = takeLoadedImage(mapping);
      if (identity == null && mapping.buildId() == null && LoadedImage.isOfNoBinary(mapping)) {
        kind = MappingNote.Kind.GENERATED;
      }
    } else if (isBinary(file)) {
      identity = take(file, mapping);
    } else {
      file.close();
      kind = MappingNote.Kind.GENERATED;
    }
    if (mapping.buildId() == null) {
      notes.accept(sighting.note(identity == null ? kind : MappingNote.Kind.BINARY, identity));
    }
    if (mapping.buildId() != null
        ? identity != null
        : kind == MappingNote.Kind.GENERATED && sighting.inode() != 0) {
      settled.add(keyOf(sighting));
    }
  }

  private static boolean isBinary(PinnedFile file) {
    try {
      return file.read(
          content -> ElfFile.isElf(content) && ElfFile.parse(content).damage() == null);
    } catch (FootfallException _) {
      return false;
    }
  }

  /** Takes over an open binary. Null if it is damaged, or was overwritten as it was read. */
  @Nullable FileIdentity take(PinnedFile file, LiveMapping mapping) {
    FileIdentity identity = identityByVersion.get(file.version());
    try {
      if (identity == null) {
        identity = file.read(content -> FileIdentity.of(ElfFile.parse(content)));
      }
    } catch (FootfallException _) {
      identity = null;
    }
    if (identity == null || !file.isIntact()) {
      file.close();
      return null;
    }
    identityByVersion.put(file.version(), identity);
    keeper.keep(file, identity, mapping.path(), mapping.tid());
    return identity;
  }

  private @Nullable FileIdentity takeLoadedImage(LiveMapping mapping) {
    byte[] image = LoadedImage.of(mapping);
    if (image == null) {
      return null;
    }
    FileIdentity identity = FileIdentity.of(ElfFile.parse(Bytes.of(mapping.path(), image)));
    keeper.keep(image, identity, mapping.path());
    return identity;
  }
}

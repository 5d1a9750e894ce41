package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Vdso;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which file each mapping of one recording shows. */
final class RecordedFiles {
  private static final String UNOPENED =
      "has no build id, and was gone or had changed before it could be opened";
  private static final String CHANGED =
      "has been written since the recording, which has no build id for it";

  private final PerfData data;
  private final CodeObjects objects;
  private final MappingNotes notes;
  private final Map<String, String> buildIds = new HashMap<>();
  private final Map<String, MappedFile> unidentified = new HashMap<>();
  private final Map<ElfFile, MappedFile> vdsos = new HashMap<>();

  RecordedFiles(PerfData data, CodeObjects objects) {
    this.data = data;
    this.objects = objects;
    notes = new MappingNotes(data);
    for (BuildIdEntry entry : data.features().buildIds()) {
      if (!entry.mode().isGuest()) {
        buildIds.put(entry.path(), entry.id());
      }
    }
  }

  @Nullable String buildIdOf(MmapRecord mmap) {
    return mmap.buildId() != null ? mmap.buildId() : buildIds.get(mmap.path());
  }

  /** Null for memory that shows no binary. */
  @Nullable MappedFile fileOf(MmapRecord mmap, long time) {
    String path = mmap.path();
    if (AnonymousMemory.isNamedBy(path)) {
      return null;
    }
    if (path.equals(RecordedFile.VDSO)) {
      return vdso(mmap);
    }
    MappingNote note = mmap.buildId() == null ? notes.onFileOf(mmap, time) : null;
    if (note != null) {
      return switch (note.kind()) {
        case BINARY -> objects.file(new RecordedFile(path, note.identity(), null));
        case UNOPENED -> objects.file(new RecordedFile(path, null, UNOPENED));
        default -> null;
      };
    }
    RecordedFile file = RecordedFile.of(path, buildIdOf(mmap));
    if (file.identity() != null) {
      return objects.file(file);
    }
    return unidentified.computeIfAbsent(
        path, _ -> objects.file(isNewer(path) ? new RecordedFile(path, null, CHANGED) : file));
  }

  /** The parts of a mapping that the recorder found to be copies of a binary's text. */
  List<Mapping> textCopiedTo(MmapRecord mmap, long time) {
    List<Mapping> copies = new ArrayList<>(0);
    for (MappingNote note : notes.on(mmap, time)) {
      if (note.kind() == MappingNote.Kind.COPY) {
        MappedFile file = objects.file(new RecordedFile(note.path(), note.identity(), null));
        MappingNote.Range range = note.range();
        copies.add(Mapping.of(range.start(), range.size(), file, range.fileOffset(), true));
      }
    }
    return copies;
  }

  /** Whether it is memory of the kinds that huge-page loaders use, and nobody saw what it held. */
  boolean mayBeCopyOfProgram(MmapRecord mmap, long time) {
    if (!mmap.executable()
        || !(AnonymousMemory.isNamedBy(mmap.path())
            || mmap.path().endsWith(RecordedFile.DELETED))) {
      return false;
    }
    for (MappingNote note : notes.on(mmap, time)) {
      if (note.kind() == MappingNote.Kind.COPY || note.kind() == MappingNote.Kind.OTHER_CODE) {
        return false;
      }
    }
    return true;
  }

  private MappedFile vdso(MmapRecord mmap) {
    ElfFile image = notes.vdsoAt(mmap.start());
    if (image != null) {
      return vdsos.computeIfAbsent(image, objects::vdso);
    }
    if (Vdso.addressSizeAt(mmap.start()) != Long.BYTES) {
      // perf lists the id of its own vDSO, whatever the process had.
      return objects.file(new RecordedFile(RecordedFile.VDSO, null, "is a 32-bit process's"));
    }
    RecordedFile file = RecordedFile.of(RecordedFile.VDSO, buildIdOf(mmap));
    String release = data.features().text(Features.OS_RELEASE);
    boolean otherKernel = release != null && !release.equals(System.getProperty("os.version"));
    return objects.file(
        file.identity() == null && otherKernel
            ? new RecordedFile(RecordedFile.VDSO, null, "is another kernel's")
            : file);
  }

  /** Times say something only on the machine that recorded: elsewhere both files are copies. */
  private boolean isNewer(String path) {
    long recorded = new File(data.name()).lastModified();
    String host = data.features().text(Features.HOSTNAME);
    long written = new File(RecordedFile.plainPath(path)).lastModified();
    return recorded != 0
        && written > recorded
        && written <= System.currentTimeMillis()
        && host != null
        && host.equals(KernelFiles.text("/proc/sys/kernel/hostname"));
  }
}

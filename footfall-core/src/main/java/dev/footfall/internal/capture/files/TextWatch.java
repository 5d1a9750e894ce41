package dev.footfall.internal.capture.files;

import dev.footfall.FootfallException;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.live.CopiedText;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.tables.RecentMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices memory that takes the place of a binary's text, and finds out whether it is a copy of
 * that text. It must be told of each process's mappings in order of time.
 */
final class TextWatch {
  /** A loader maps the memory first and fills it afterwards, which brings no record. */
  private static final long[] MILLISECONDS_BETWEEN_LOOKS = {5, 20, 100, 500, 2000};

  /** The record of an exit may be lost. */
  static final int MOST_PROCESSES = 4096;

  /** Memory that is being watched. */
  private static final class Suspect {
    final SeenMapping sighting;

    /** Once other memory is there, what is read says nothing about this. */
    volatile boolean replaced;

    long bytesFound = -1;

    Suspect(SeenMapping sighting) {
      this.sighting = sighting;
    }
  }

  /** Addresses at which files' code has been, and the latest of those files. */
  private record Text(long start, long end, String path) {}

  private final Worker worker;
  private final FileExaminer examiner;
  private final Consumer<MappingNote> notes;

  /** Where each process has had text since its exec, by start. The ranges do not overlap. */
  private final Map<Integer, NavigableMap<Long, Text>> texts = new RecentMap<>(MOST_PROCESSES);

  private final Map<Integer, List<Suspect>> suspects = new RecentMap<>(MOST_PROCESSES);
  private final Map<Integer, List<Suspect>> unseen = new HashMap<>();

  TextWatch(Worker worker, FileExaminer examiner, Consumer<MappingNote> notes) {
    this.worker = worker;
    this.examiner = examiner;
    this.notes = notes;
  }

  void forked(int parent, int child) {
    NavigableMap<Long, Text> inherited = texts.get(parent);
    if (inherited != null) {
      texts.put(child, new TreeMap<>(inherited));
    }
  }

  /** After an exec or an exit. */
  void forget(int pid) {
    texts.remove(pid);
    suspects.getOrDefault(pid, List.of()).forEach(suspect -> suspect.replaced = true);
    suspects.remove(pid);
  }

  void mapped(SeenMapping sighting) {
    MmapRecord mmap = sighting.mmap();
    List<Suspect> earlier = suspects.get(mmap.pid());
    if (earlier != null) {
      earlier.removeIf(suspect -> suspect.replaced |= suspect.sighting.overlaps(mmap));
    }
    NavigableMap<Long, Text> known = texts.computeIfAbsent(mmap.pid(), _ -> new TreeMap<>());
    boolean anonymous = AnonymousMemory.isNamedBy(mmap.path());
    boolean scratch = anonymous || mmap.path().endsWith(RecordedFile.DELETED);
    Text covered = overlapping(known, mmap.start(), sighting.end());
    boolean coversText = covered != null && !covered.path.equals(mmap.path());
    // Of a process that was already running, we do not know where its text has been.
    boolean mayBeCopy = scratch || (mmap.buildId() == null && mmap.path().startsWith("/"));
    if (mayBeCopy && (coversText || sighting.time() == 0)) {
      Suspect suspect = new Suspect(sighting);
      unseen.computeIfAbsent(mmap.pid(), _ -> new ArrayList<>()).add(suspect);
      if (sighting.time() != 0) {
        suspects.computeIfAbsent(mmap.pid(), _ -> new ArrayList<>()).add(suspect);
      }
    }
    if (!anonymous && mmap.path().startsWith("/") && !(coversText && mayBeCopy)) {
      add(known, new Text(mmap.start(), sighting.end(), mmap.path()));
    }
  }

  private static @Nullable Text overlapping(NavigableMap<Long, Text> known, long start, long end) {
    Map.Entry<Long, Text> below = known.lowerEntry(end);
    return below != null && below.getValue().end > start ? below.getValue() : null;
  }

  private static void add(NavigableMap<Long, Text> known, Text text) {
    for (Text old; (old = overlapping(known, text.start, text.end)) != null; ) {
      known.remove(old.start);
      text = new Text(Math.min(old.start, text.start), Math.max(old.end, text.end), text.path);
    }
    known.put(text.start, text);
  }

  void endRound() {
    unseen.forEach((pid, batch) -> worker.run(() -> look(pid, batch, 0)));
    unseen.clear();
  }

  private void look(int pid, List<Suspect> batch, int earlierLooks) {
    batch.removeIf(suspect -> suspect.replaced);
    if (batch.isEmpty()) {
      return;
    }
    try (CopiedText text = new CopiedText(ProcessMaps.read(pid))) {
      batch.removeIf(suspect -> settle(suspect, text));
    } catch (FootfallException gone) {
      return;
    }
    if (earlierLooks < MILLISECONDS_BETWEEN_LOOKS.length) {
      worker.runAfter(
          MILLISECONDS_BETWEEN_LOOKS[earlierLooks], () -> look(pid, batch, earlierLooks + 1));
    }
  }

  /** Notes what has been copied so far, and returns whether there is no need to look again. */
  private boolean settle(Suspect suspect, CopiedText text) {
    SeenMapping sighting = suspect.sighting;
    List<CopiedText.Copy> copies = text.within(sighting.mmap().start(), sighting.end());
    long found = 0;
    for (CopiedText.Copy copy : copies) {
      found += copy.size();
    }
    if (found > suspect.bytesFound && !suspect.replaced) {
      suspect.bytesFound = found;
      copies.forEach(copy -> note(sighting, copy));
      if (found == 0 && sighting.time() != 0) {
        notes.accept(sighting.note(MappingNote.Kind.OTHER_CODE, null));
      }
    }
    return found == sighting.mmap().size() || sighting.time() == 0;
  }

  private void note(SeenMapping sighting, CopiedText.Copy copy) {
    PinnedFile file = LiveFiles.open(copy.binary(), List.of());
    FileIdentity identity = file == null ? null : examiner.take(file, copy.binary());
    if (identity != null) {
      notes.accept(
          new MappingNote(
              sighting.mmap().pid(),
              sighting.time(),
              sighting.mmap().start(),
              MappingNote.Kind.COPY,
              copy.binary().path(),
              identity,
              new MappingNote.Range(copy.start(), copy.size(), copy.fileOffset())));
    }
  }
}

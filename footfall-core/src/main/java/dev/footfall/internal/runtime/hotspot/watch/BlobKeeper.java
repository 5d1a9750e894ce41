package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.CopiedBlob;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.watch.Placements.Placed;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies the parts of one JVM's code cache that samples point to, and proves who owns them. */
final class BlobKeeper {
  private final int pid;
  private final HotSpot jvm;
  private final Reuse reuse;
  private final JournalWriter journal;
  private final Round round;
  private final Placements<KeptBlob> blobs;
  private final BlobNames names;
  private long footprint;

  BlobKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal, Round round) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    this.round = round;
    reuse = jvm.reuse();
    blobs = new Placements<>(loadTime, this::tellGone);
    names = new BlobNames(pid, jvm, journal, round);
  }

  private void tellGone(Placed<KeptBlob> gone) {
    if (gone.value.file == journal.file()) {
      journal.codeGone(pid, gone.seenAt, gone.start, gone.end);
    }
    if (gone.value.copy != null && !round.forgetting) {
      round.lose();
    }
    replaceCopy(gone.value, null);
  }

  private void replaceCopy(KeptBlob kept, @Nullable CopiedBlob copy) {
    footprint -= kept.copy == null ? 0 : kept.copy.footprint();
    footprint += copy == null ? 0 : copy.footprint();
    kept.copy = copy;
  }

  /** About how many bytes of the heap the copies take. */
  long footprint() {
    return footprint;
  }

  /**
   * The code that was at an address of the code cache at some time of this round, if that is
   * proved.
   *
   * @param running whether a sample was taken at the address
   */
  @Nullable BlobCode codeAt(long time, long address, boolean running) {
    Placed<KeptBlob> placed = find(address, running);
    CopiedBlob copy = placed == null || placed.from > time ? null : placed.value.copy;
    return copy == null ? null : copy.forUnwinding();
  }

  /** Gives the file the frames at an address. {@code hit} says that a sample was taken there. */
  void keepName(long address, boolean hit) {
    Placed<KeptBlob> placed = find(address, false);
    if (placed != null && placed.value.copy != null) {
      names.keep(placed, placed.value.copy, address, hit);
    }
  }

  /** Gives the file all of the blob at an address, and returns its code. */
  @Nullable BlobCode keepWhole(long address, boolean running) {
    Placed<KeptBlob> placed = find(address, running);
    CopiedBlob copy = placed == null ? null : placed.value.copy;
    if (placed == null || copy == null) {
      return null;
    }
    if (placed.value.file != journal.file()) {
      try {
        journal.code(pid, placed.from, jvm.decode(copy));
        placed.value.file = journal.file();
      } catch (StaleException freed) {
        blobs.vacate(placed);
        return null;
      }
    }
    return copy.forUnwinding();
  }

  private @Nullable Placed<KeptBlob> find(long address, boolean running) {
    Placed<KeptBlob> placed = blobs.at(address);
    if (round.exited) {
      return placed;
    }
    if (placed == null || !check(placed)) {
      return discover(address);
    }
    if (running && placed.value.blob.compilation() == null) {
      renew(placed, (int) (address - placed.start));
    }
    return placed;
  }

  /** The JVM fills some blobs bit by bit, so a copy may be older than the code that runs. */
  private void renew(Placed<KeptBlob> placed, int offset) {
    KeptBlob kept = placed.value;
    CopiedBlob earlier = kept.copy;
    if (earlier == null || kept.copiedAt == round.now || !lacks(earlier.forUnwinding(), offset)) {
      return;
    }
    kept.copiedAt = round.now;
    jvm.refresh();
    CopiedBlob later = copy(kept.blob);
    if (later == null || Arrays.equals(textOf(earlier), textOf(later))) {
      return;
    }
    replaceCopy(kept, later);
    if (journal.detail() == JournalWriter.Detail.NAMES) {
      // A routine is finished before it has a name.
      kept.pieces.forEach(piece -> piece.hasCode &= piece.size < kept.blob.size());
    } else if (kept.file == journal.file()) {
      journal.code(pid, placed.from, later.forUnwinding());
    }
  }

  private static byte[] textOf(CopiedBlob copy) {
    return copy.forUnwinding().text().bytes();
  }

  private static boolean lacks(BlobCode stub, int offset) {
    byte[] text = stub.text().bytes();
    boolean blank = offset + 1 < text.length && text[offset] == 0 && text[offset + 1] == 0;
    boolean hasStubs = !stub.routines().isEmpty() && !stub.isInterpreter();
    return blank
        || ((hasStubs || isUnfinishedInterpreter(stub, offset)) && stub.routineAt(offset) == null);
  }

  /** Codelets lie end to end, so this spares each sample in the interpreter a search of them. */
  private static boolean isUnfinishedInterpreter(BlobCode stub, int offset) {
    return stub.isInterpreter()
        && !stub.routines().isEmpty()
        && offset >= stub.routines().getLast().offset();
  }

  private boolean check(Placed<KeptBlob> known) {
    if (known.seenAt >= round.now) {
      return true;
    }
    Blob blob = known.value.blob;
    // The JVM frees its own buffers and stubs without counting that.
    boolean certain =
        blob.compilation() == null ? blob.holdsRoutines() : reuse.keepsCodeSeenAt(known.seenAt);
    if (certain || jvm.stillHolds(blob)) {
      known.seenAt = round.now;
      return true;
    }
    blobs.vacate(known);
    return false;
  }

  private @Nullable Placed<KeptBlob> discover(long address) {
    long methodChanges = reuse.methodChanges();
    Blob blob = jvm.blobAt(address);
    if (blob == null) {
      return null;
    }
    if (isWorkspace(blob)) {
      return place(blob);
    }
    CopiedBlob copy = copy(blob);
    reuse.observe();
    // Names that were remembered from before an unloading may be those of other methods.
    if (copy == null || (blob.compilation() != null && reuse.methodChanges() != methodChanges)) {
      round.lose();
      return null;
    }
    Placed<KeptBlob> placed = place(blob);
    replaceCopy(placed.value, copy);
    round.placedFrom(placed.from);
    return placed;
  }

  /** The compilers' stacks point into the large buffers in which they assemble. */
  private static boolean isWorkspace(Blob blob) {
    return blob.compilation() == null
        && (blob.name().contains("Buffer") || blob.name().contains("buffer"));
  }

  private Placed<KeptBlob> place(Blob blob) {
    long from = blob.holdsRoutines() ? Reuse.ALWAYS : reuse.codeSince();
    return blobs.place(new KeptBlob(blob, round.now), blob.start(), blob.end(), from, round.now);
  }

  private @Nullable CopiedBlob copy(Blob blob) {
    try {
      return jvm.copyRaw(blob);
    } catch (StaleException freed) {
      return null; // a report counts the samples that this leaves without a name
    }
  }

  /** Drops what was last seen before a time, unless that would split the listing of hot code. */
  void forgetBefore(long time) {
    blobs.forgetBefore(
        time, kept -> kept.copy != null && (kept.blob.holdsRoutines() || names.isWarm(kept)));
  }

  void checkAll() {
    blobs.all().forEach(this::check);
  }

  /** Ends each compiled method that may not have lasted until the JVM's exit. */
  void closeAtExit() {
    for (Placed<KeptBlob> known : blobs.all()) {
      if (known.value.blob.compilation() != null && !reuse.keepsCodeSeenAt(known.seenAt)) {
        blobs.vacate(known);
      }
    }
  }
}

package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.StaleException;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.watch.Placements.Placed;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the journal true about the parts of one JVM's code cache that samples point to. */
final class BlobKeeper {
  private final int pid;
  private final HotSpot jvm;
  private final Reuse reuse;
  private final JournalWriter journal;
  private final Round round;
  private final Placements<Blob> blobs;
  private final Map<Blob, BlobCode> stubs = new HashMap<>();

  BlobKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal, Round round) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    this.round = round;
    reuse = jvm.reuse();
    blobs = new Placements<>(loadTime, this::tellGone);
  }

  private void tellGone(Placed<Blob> gone) {
    if (gone.value.compilation() != null || stubs.remove(gone.value) != null) {
      journal.codeGone(pid, gone.seenAt, gone.start, gone.end);
      round.lose();
    }
  }

  /** Keeps the code that a sample was taken in, and returns it if it is the JVM's own. */
  @Nullable BlobCode keepRunning(long pc) {
    Placed<Blob> placed = keep(pc);
    if (placed == null || placed.value.compilation() != null) {
      return null;
    }
    BlobCode earlier = stubs.get(placed.value);
    if (earlier == null || lacks(earlier, (int) (pc - placed.start))) {
      BlobCode code = copy(placed.value);
      if (code != null
          && (earlier == null || !Arrays.equals(earlier.text().bytes(), code.text().bytes()))) {
        write(placed, code);
      }
    }
    return stubs.get(placed.value);
  }

  /** The JVM fills some blobs bit by bit, so a copy may be older than the code that runs. */
  private static boolean lacks(BlobCode stub, int offset) {
    byte[] text = stub.text().bytes();
    boolean blank = offset + 1 < text.length && text[offset] == 0 && text[offset + 1] == 0;
    return blank || (!stub.routines().isEmpty() && stub.routineAt(offset) == null);
  }

  /** Keeps what is at an address of the code cache. */
  @Nullable Placed<Blob> keep(long address) {
    Placed<Blob> known = blobs.at(address);
    return known != null && check(known) ? known : discover(address);
  }

  private boolean check(Placed<Blob> known) {
    if (known.seenAt >= round.now) {
      return true;
    }
    Blob blob = known.value;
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

  private @Nullable Placed<Blob> discover(long address) {
    long methodChanges = reuse.methodChanges();
    Blob blob = jvm.blobAt(address);
    if (blob == null) {
      return null;
    }
    if (isWorkspace(blob)) {
      return place(blob);
    }
    BlobCode code = copy(blob);
    reuse.observe();
    // Names that were remembered from before an unloading may be those of other methods.
    if (code == null || (blob.compilation() != null && reuse.methodChanges() != methodChanges)) {
      round.lose();
      return null;
    }
    Placed<Blob> placed = place(blob);
    write(placed, code);
    round.placedFrom(placed.from);
    return placed;
  }

  /** The compilers' stacks point into the large buffers in which they assemble. */
  private static boolean isWorkspace(Blob blob) {
    return blob.compilation() == null
        && (blob.name().contains("Buffer") || blob.name().contains("buffer"));
  }

  private Placed<Blob> place(Blob blob) {
    long from = blob.holdsRoutines() ? Reuse.ALWAYS : reuse.codeSince();
    return blobs.place(blob, blob.start(), blob.end(), from, round.now);
  }

  private @Nullable BlobCode copy(Blob blob) {
    try {
      return jvm.copy(blob);
    } catch (StaleException freed) {
      return null; // a report counts the samples that this leaves without a name
    }
  }

  private void write(Placed<Blob> placed, BlobCode code) {
    journal.code(pid, placed.from, code);
    if (placed.value.compilation() == null) {
      stubs.put(placed.value, code);
    }
  }

  void checkAll() {
    blobs.all().forEach(this::check);
  }

  /** Ends each compiled method that may not have lasted until the JVM's exit. */
  void closeAtExit() {
    for (Placed<Blob> known : blobs.all()) {
      if (known.value.compilation() != null && !reuse.keepsCodeSeenAt(known.seenAt)) {
        blobs.vacate(known);
      }
    }
  }
}

package dev.footfall.internal.hotspot.watch;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.hotspot.Blob;
import dev.footfall.internal.hotspot.BlobCode;
import dev.footfall.internal.hotspot.Bytecodes;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.hotspot.StaleException;
import dev.footfall.internal.hotspot.journal.JournalWriter;
import dev.footfall.internal.hotspot.stack.InterpreterFrame;
import dev.footfall.internal.hotspot.watch.Placements.Placed;
import dev.footfall.internal.hotspot.watch.Placements.Round;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes to the journal the code of one JVM that samples point to, unless it is there already. */
final class CodeKeeper {
  private static final int REHEARSED_BLOBS = 40;

  private final int pid;
  private final HotSpot jvm;
  private final JournalWriter journal;
  private final Placements<Blob> blobs;
  private final Placements<Bytecodes> handles;
  private final Placements<Bytecodes> bytecodes;
  private final Map<Blob, BlobCode> stubs = new HashMap<>();
  private final LongHashSet doneThisRound = new LongHashSet();
  private Round round = new Round(0, 0);

  CodeKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal) {
    this.pid = pid;
    this.jvm = jvm;
    this.journal = journal;
    blobs = new Placements<>(loadTime);
    handles = new Placements<>(loadTime);
    bytecodes = new Placements<>(loadTime);
    journal.jvm(pid, loadTime, jvm.codeCacheStart(), jvm.codeCacheEnd(), jvm.recordsAllInlining());
  }

  /** One round, for samples that were all taken before {@code time}, which is the present. */
  void keep(List<Sighting> sightings, long time) {
    long firstSample = time;
    for (Sighting sighting : sightings) {
      firstSample = Math.min(firstSample, sighting.time);
    }
    round = new Round(firstSample, time);
    doneThisRound.clear();
    jvm.refresh();
    long start = jvm.codeCacheStart();
    long end = jvm.codeCacheEnd();
    for (Sighting sighting : sightings) {
      if (sighting.pc >= start && sighting.pc < end) {
        keepRunningCode(sighting);
      }
      long[] words = sighting.words;
      for (int i = 0; i < words.length; i++) {
        if (words[i] >= start && words[i] < end) {
          keepCaller(sighting, i);
        }
      }
    }
  }

  /** Keeps blobs of every kind, as no sample has asked for. */
  void keepSome() {
    List<Blob> all = jvm.blobs();
    for (int i = 0; i < all.size(); i += 1 + all.size() / REHEARSED_BLOBS) {
      keepBlob(all.get(i).start(), false);
    }
  }

  private void keepCaller(Sighting sighting, int index) {
    if (doneThisRound.add(sighting.words[index])) {
      keepBlob(sighting.words[index], false);
    }
    // If the callee is interpreted, its frame pointer points just below the return address.
    long fp = sighting.sp + (index - 1L) * Long.BYTES;
    if (InterpreterFrame.canBeCallerSp(sighting.wordAt(fp + InterpreterFrame.CALLER_SP), fp)) {
      keepMethod(sighting.wordAt(fp + InterpreterFrame.METHOD));
    }
  }

  private void keepRunningCode(Sighting sighting) {
    Blob blob = keepBlob(sighting.pc, true);
    BlobCode stub = blob == null || blob.compilation() != null ? null : stubs.get(blob);
    if (stub == null) {
      return;
    }
    if (lacks(stub, (int) (sighting.pc - stub.blob().start()))) {
      copy(stub.blob(), stub);
    }
    if (InterpreterFrame.isBeingEntered(stub, sighting.pc)) {
      keepMethod(sighting.enteredMethod);
    }
  }

  /** The JVM fills some blobs bit by bit, so a copy may be older than the code that runs. */
  private static boolean lacks(BlobCode stub, int offset) {
    byte[] text = stub.text().bytes();
    boolean blank = offset + 1 < text.length && text[offset] == 0 && text[offset + 1] == 0;
    return blank || (!stub.routines().isEmpty() && stub.routineAt(offset) == null);
  }

  private @Nullable Blob keepBlob(long address, boolean running) {
    Placed<Blob> known = blobs.at(address);
    if (known != null && (known.seenAt == round.now() || jvm.stillHolds(known.value))) {
      known.seenAt = round.now();
      return known.value;
    }
    Blob blob = jvm.blobAt(address);
    if (blob != null && (running || !isWorkspace(blob))) {
      copy(blob, null);
    }
    return blob;
  }

  /** The compilers' stacks point into the large buffers in which they assemble. */
  private static boolean isWorkspace(Blob blob) {
    return blob.compilation() == null
        && (blob.name().contains("Buffer") || blob.name().contains("buffer"));
  }

  private void copy(Blob blob, @Nullable BlobCode earlier) {
    BlobCode code;
    try {
      code = jvm.copy(blob);
    } catch (StaleException freed) {
      return; // a report counts the samples that this leaves without a name
    }
    if (earlier != null && Arrays.equals(earlier.text().bytes(), code.text().bytes())) {
      return;
    }
    Placed<Blob> placed = earlier == null ? null : blobs.at(blob.start());
    if (placed == null) {
      placed = blobs.place(blob, blob.start(), blob.end(), round);
    }
    journal.code(pid, placed.from, code);
    if (blob.compilation() == null) {
      stubs.put(blob, code);
    }
  }

  private void keepMethod(long handle) {
    Bytecodes method = handle > 0 && doneThisRound.add(handle) ? jvm.methodAt(handle) : null;
    if (method == null) {
      return;
    }
    Placed<Bytecodes> known = handles.at(handle);
    Placed<Bytecodes> body = bytecodes.at(method.entry());
    if (known != null && body != null && known.value == method && body.value == method) {
      known.seenAt = round.now();
      body.seenAt = round.now();
      return;
    }
    long end = method.start() + method.size();
    long from = handles.place(method, handle, handle + 1, round).from;
    from = Math.max(from, bytecodes.place(method, method.entry(), end, round).from);
    journal.bytecodes(pid, from, method);
  }
}

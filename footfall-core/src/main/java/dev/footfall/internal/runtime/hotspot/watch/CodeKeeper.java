package dev.footfall.internal.runtime.hotspot.watch;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.stack.InterpreterFrame;
import java.util.List;

/** Finds what the samples of one JVM point to, and has it written to the journal. */
final class CodeKeeper {
  private static final int REHEARSED_BLOBS = 40;

  private final HotSpot jvm;
  private final Round round = new Round();
  private final BlobKeeper blobs;
  private final MethodKeeper methods;
  private final LongHashSet doneThisRound = new LongHashSet();

  CodeKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal) {
    this.jvm = jvm;
    blobs = new BlobKeeper(pid, loadTime, jvm, journal, round);
    methods = new MethodKeeper(pid, loadTime, jvm, journal, round);
  }

  /** When a name was last lost, or nearly so, because the JVM frees code. Any thread may ask. */
  long lastLoss() {
    return round.lastLoss;
  }

  /**
   * One round.
   *
   * @param skipped whether there were other samples, which may point to anything
   */
  void keep(List<Sighting> sightings, boolean skipped) {
    round.now = Reuse.now();
    round.firstSample = round.now;
    for (Sighting sighting : sightings) {
      round.firstSample = Math.min(round.firstSample, sighting.time);
    }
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
    if (skipped) {
      blobs.checkAll();
      methods.checkAll();
    }
  }

  /** The last samples of a JVM cannot be checked, so only what must have lasted is left to them. */
  void closeAtExit() {
    jvm.reuse().observeExit();
    blobs.closeAtExit();
    methods.closeAtExit();
  }

  /** Keeps blobs of every kind, as no sample has asked for. */
  void keepSome() {
    List<Blob> all = jvm.blobs();
    for (int i = 0; i < all.size(); i += 1 + all.size() / REHEARSED_BLOBS) {
      blobs.keep(all.get(i).start());
    }
  }

  private void keepCaller(Sighting sighting, int index) {
    if (doneThisRound.add(sighting.words[index])) {
      blobs.keep(sighting.words[index]);
    }
    // If the callee is interpreted, its frame pointer points just below the return address.
    long fp = sighting.sp + (index - 1L) * Long.BYTES;
    if (InterpreterFrame.canBeCallerSp(sighting.wordAt(fp + InterpreterFrame.CALLER_SP), fp)) {
      keepMethod(sighting.wordAt(fp + InterpreterFrame.METHOD));
    }
  }

  private void keepRunningCode(Sighting sighting) {
    BlobCode stub = blobs.keepRunning(sighting.pc);
    if (stub != null && InterpreterFrame.isBeingEntered(stub, sighting.pc)) {
      keepMethod(sighting.enteredMethod);
    }
  }

  private void keepMethod(long handle) {
    if (handle > 0 && !jvm.isInCodeCache(handle) && doneThisRound.add(handle)) {
      methods.keep(handle);
    }
  }
}

package dev.footfall.internal.runtime.hotspot.watch;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.runtime.hotspot.Blob;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import dev.footfall.internal.runtime.hotspot.stack.InterpreterFrame;
import dev.footfall.internal.unwind.StackFrame;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the samples of one JVM point to: copies to unwind through, and the journal's part of them.
 * Once the JVM has exited, it answers from what must have lasted. Not thread-safe.
 */
final class CodeKeeper {
  private static final int REHEARSED_BLOBS = 40;

  /** What no sample has pointed to for this long is dropped, and read again if one does. */
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Past this many bytes of copies that time shrinks, though not to where samples may wait. */
  private static final long MOST_COPIED = 12 << 20;

  private static final long SHORTEST_MEMORY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long FORGETTING_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final int pid;
  private final long loadTime;
  private final boolean allInlining;
  private final HotSpot jvm;
  private final JournalWriter journal;
  private final Round round = new Round();
  private final BlobKeeper blobs;
  private final MethodKeeper methods;
  private final LongHashSet doneThisRound = new LongHashSet();
  private int file = KeptBlob.NO_FILE;
  private long lastForgetting = Reuse.now();

  /** {@code allInlining} says whether DebugNonSafepoints was on when the JVM was found. */
  CodeKeeper(int pid, long loadTime, HotSpot jvm, JournalWriter journal, boolean allInlining) {
    this.pid = pid;
    this.loadTime = loadTime;
    this.allInlining = allInlining;
    this.jvm = jvm;
    this.journal = journal;
    blobs = new BlobKeeper(pid, loadTime, jvm, journal, round);
    methods = new MethodKeeper(pid, loadTime, jvm, journal, round);
  }

  /** When a name was last lost, or nearly so, because the JVM frees code. Any thread may ask. */
  long lastLoss() {
    return round.lastLoss;
  }

  boolean hasExited() {
    return round.exited;
  }

  /** Call it after some samples were taken, and before anything is asked for them. */
  void beginRound(long firstSampleTime) {
    try {
      startRound(firstSampleTime);
    } catch (ProcessGoneException gone) {
      closeAtExit();
    }
  }

  private void startRound(long firstSampleTime) {
    round.now = Reuse.now();
    round.firstSample = Math.min(firstSampleTime, round.now);
    enterFile();
    if (!round.exited) {
      jvm.refresh();
      if (round.now - lastForgetting > FORGETTING_INTERVAL_NANOS) {
        forgetUnused();
      }
    }
  }

  /** The JVM's entry covers its code cache, so it would hide names that a file got before it. */
  private void enterFile() {
    if (file != journal.file()) {
      file = journal.file();
      round.samplesInFile = 0;
      journal.jvm(pid, loadTime, jvm.codeCacheStart(), jvm.codeCacheEnd(), allInlining);
    }
  }

  private void forgetUnused() {
    lastForgetting = round.now;
    round.forgetting = true;
    long memory = MEMORY_NANOS;
    methods.forgetBefore(round.firstSample - memory);
    do {
      blobs.forgetBefore(round.firstSample - memory);
      memory /= 2;
    } while (blobs.footprint() > MOST_COPIED && memory >= SHORTEST_MEMORY_NANOS);
    round.forgetting = false;
  }

  boolean isGenerated(long address) {
    return jvm.isInCodeCache(address);
  }

  /**
   * The code that was at an address at a sample's time, if that is proved. It has no scopes.
   *
   * @param running whether the sample was taken at the address
   */
  @Nullable BlobCode codeAt(long time, long address, boolean running) {
    try {
      return isGenerated(address) ? blobs.codeAt(time, address, running) : null;
    } catch (ProcessGoneException gone) {
      closeAtExit();
      return blobs.codeAt(time, address, running);
    }
  }

  /** The method that had a handle, which may be any number, at a sample's time, if it is proved. */
  @Nullable Bytecodes methodAt(long time, long handle) {
    try {
      return mayBeMethod(handle) ? methods.methodAt(time, handle) : null;
    } catch (ProcessGoneException gone) {
      closeAtExit();
      return methods.methodAt(time, handle);
    }
  }

  private boolean mayBeMethod(long handle) {
    return handle > 0 && !isGenerated(handle);
  }

  /**
   * Gives the file what names one frame of a finished call chain, if it is the JVM's.
   *
   * @param leaf whether the sample was taken there. Enough of those keep the machine code too.
   */
  void keepName(long address, boolean leaf) {
    enterFile();
    round.samplesInFile += leaf ? 1 : 0;
    try {
      if (isGenerated(address)) {
        blobs.keepName(address, leaf);
      } else {
        methods.keepName(address);
      }
    } catch (ProcessGoneException gone) {
      closeAtExit(); // The frame has the name of its compiled method, without what is inlined.
    }
  }

  /**
   * One round of samples that are not unwound yet. It keeps all that any of their words points to.
   *
   * @param skipped whether there were other samples, which may point to anything
   * @throws ProcessGoneException if the JVM has exited
   */
  void keep(List<Sighting> sightings, boolean skipped) {
    long firstSample = Long.MAX_VALUE;
    for (Sighting sighting : sightings) {
      firstSample = Math.min(firstSample, sighting.time);
    }
    startRound(firstSample);
    doneThisRound.clear();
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
    if (!round.exited) {
      round.exited = true;
      jvm.reuse().observeExit();
      blobs.closeAtExit();
      methods.closeAtExit();
    }
  }

  /** Keeps blobs of every kind, as no sample has asked for. */
  void keepSome() {
    beginRound(Long.MAX_VALUE);
    for (Blob blob : jvm.someBlobs(REHEARSED_BLOBS)) {
      keepName(blob.start() + blob.size() / 2, true);
    }
  }

  private void keepCaller(Sighting sighting, int index) {
    if (doneThisRound.add(sighting.words[index])) {
      blobs.keepWhole(sighting.words[index], false);
    }
    // If the callee is interpreted, its frame pointer points just below the return address.
    long fp = sighting.sp + (index - 1L) * Long.BYTES;
    if (Sighting.PORT.callerSp(sighting.wordAt(fp + InterpreterFrame.CALLER_SP), fp)
        != StackFrame.UNKNOWN) {
      keepMethod(sighting.wordAt(fp + InterpreterFrame.METHOD));
    }
  }

  private void keepRunningCode(Sighting sighting) {
    BlobCode code = blobs.keepWhole(sighting.pc, true);
    if (code != null && InterpreterFrame.isBeingEntered(code, sighting.pc)) {
      keepMethod(sighting.enteredMethod);
    }
  }

  private void keepMethod(long handle) {
    if (mayBeMethod(handle) && doneThisRound.add(handle)) {
      methods.keepWhole(handle);
    }
  }
}

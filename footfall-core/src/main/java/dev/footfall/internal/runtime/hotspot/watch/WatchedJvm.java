package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One JVM, from the loading of its library to its end. */
final class WatchedJvm {
  /** How much of sampled stacks waits to be looked at together, or for the JVM to have started. */
  private static final int MOST_WAITING_WORDS = 1 << 19;

  final int pid;
  final long libraryAddress;
  final long loadTime;
  final StackHoles holes;
  final ThreadNamer threads;
  final Carriers carriers;

  private final boolean mayChangeFlag;
  private final JournalWriter journal;
  private final List<Sighting> waiting = new ArrayList<>();
  private int waitingWords;
  private boolean skipped;
  private @Nullable HotSpot jvm;
  private @Nullable CodeKeeper keeper;
  private boolean changedFlag;
  private @Nullable String refusal;

  /** When the JVM was last looked at. What was seen then serves all earlier samples. */
  private long lookedAt = Long.MIN_VALUE;

  private long endedAt = Long.MAX_VALUE;

  /** A JVM that was opened before the first sample. */
  record Opened(HotSpot jvm, Carriers carriers) {
    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;

    static Opened of(int pid) {
      HotSpot jvm = HotSpot.open(pid);
      Carriers carriers = new Carriers(jvm::newChunkReader);
      if (jvm.release() >= FIRST_WITH_VIRTUAL_THREADS) {
        carriers.addAllOf(pid, jvm.threads());
      }
      return new Opened(jvm, carriers);
    }
  }

  WatchedJvm(
      MmapRecord library,
      long loadTime,
      boolean mayChangeFlag,
      @Nullable Opened opened,
      JournalWriter journal) {
    this.pid = library.pid();
    this.libraryAddress = library.start();
    this.loadTime = loadTime;
    this.mayChangeFlag = mayChangeFlag;
    this.journal = journal;
    jvm = opened == null ? null : opened.jvm;
    holes = new StackHoles(pid, loadTime != 0);
    carriers =
        opened != null
            ? opened.carriers
            : new Carriers(() -> Objects.requireNonNull(jvm).newChunkReader());
    threads = new ThreadNamer(pid, journal, carriers);
    if (loadTime == 0) {
      // The names of a running process are recorded before its mappings.
      Tasks.threads(pid).forEach(tid -> threads.born(tid, 0));
    }
  }

  /** When it was found to have exited, or to be unreadable. Earlier samples may still come. */
  long endedAt() {
    return endedAt;
  }

  /** Why it cannot be read, if it was still running when that was found. */
  @Nullable String refusal() {
    return refusal;
  }

  long lookedAt() {
    return lookedAt;
  }

  /** Has the next sample start a new look, as the first of a file must. */
  void lookAgain() {
    lookedAt = Long.MIN_VALUE;
  }

  /** When a name was last lost because it frees code. */
  long lastLoss() {
    return keeper == null ? Long.MIN_VALUE : keeper.lastLoss();
  }

  /** Ready to answer for a sample of this time. Null while the JVM starts, or if it is refused. */
  @Nullable CodeKeeper keeperFor(long time) {
    if (time > lookedAt) {
      look(time);
    }
    return keeper;
  }

  /** Has the code kept that a sample's stack may point to. */
  void add(Sample sample) {
    if (waitingWords >= MOST_WAITING_WORDS) {
      look(sample.time());
    }
    if (waitingWords < MOST_WAITING_WORDS && endedAt == Long.MAX_VALUE) {
      waiting.add(new Sighting(sample));
      waitingWords += waiting.getLast().words.length;
    } else {
      skipped = true;
    }
  }

  /** The JVM is looked at in every round, or the time of a collection would be known too late. */
  void endRound(long roundStart) {
    if (lookedAt < roundStart || !waiting.isEmpty()) {
      look(Reuse.now());
    }
    carriers.forgetBefore(roundStart);
    if (jvm != null && endedAt == Long.MAX_VALUE) {
      try {
        threads.endRound(jvm.threads());
      } catch (FootfallException notNow) {
        // It is starting, collecting or gone. Its threads keep the kernel's names meanwhile.
      }
    }
  }

  private void look(long firstSample) {
    lookedAt = Reuse.now();
    if (endedAt != Long.MAX_VALUE) {
      return;
    }
    try {
      CodeKeeper current = keeper == null ? open() : keeper;
      keeper = current;
      if (waiting.isEmpty() && !skipped) {
        current.beginRound(firstSample);
      } else {
        current.keep(waiting, skipped);
        waiting.clear();
        waitingWords = 0;
        skipped = false;
      }
      endedAt = current.hasExited() ? Reuse.now() : endedAt;
    } catch (StaleException stillStarting) {
      // The next round tries again.
    } catch (ProcessGoneException gone) {
      if (keeper == null) {
        journal.refusal("a JVM exited before it could be read; record a longer run");
      } else {
        keeper.closeAtExit();
      }
      endedAt = Reuse.now();
    } catch (FootfallException refused) {
      refusal = String.valueOf(refused.getMessage());
      journal.refusal(refusal);
      keeper = null;
      endedAt = Reuse.now();
    }
  }

  private CodeKeeper open() {
    if (jvm == null) {
      jvm = HotSpot.open(pid);
    }
    boolean allInlining = jvm.recordsAllInlining();
    if (mayChangeFlag && !allInlining) {
      jvm.setRecordsAllInlining(true);
      changedFlag = true;
    }
    return new CodeKeeper(pid, loadTime, jvm, journal, allInlining);
  }

  /** Leaves the JVM as it was found. */
  void close() {
    holes.close();
    try (HotSpot opened = jvm) {
      if (opened != null && changedFlag) {
        opened.setRecordsAllInlining(false);
      }
    } catch (ProcessGoneException nothingToRestore) {
      // Its flags went with it.
    }
  }
}

package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.StaleException;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One JVM, from the loading of its library to its end. Any thread adds; one does the rest. */
final class WatchedJvm {
  private static final int MOST_FROM_START_UP = 100;

  final int pid;
  final long libraryAddress;
  final long loadTime;
  final StackHoles holes;

  private final boolean mayChangeFlag;
  private final ConcurrentLinkedQueue<Sighting> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean skipped = new AtomicBoolean();
  private final List<Sighting> fromStartUp = new ArrayList<>();
  private @Nullable HotSpot jvm;
  private volatile @Nullable CodeKeeper keeper;
  private boolean changedFlag;
  private volatile boolean ended;

  /** {@code opened} is the JVM, if it was opened before the first sample. */
  WatchedJvm(
      int pid,
      long libraryAddress,
      long loadTime,
      boolean mayChangeFlag,
      @Nullable HotSpot opened) {
    this.pid = pid;
    this.libraryAddress = libraryAddress;
    this.loadTime = loadTime;
    this.mayChangeFlag = mayChangeFlag;
    jvm = opened;
    holes = new StackHoles(pid, loadTime != 0);
  }

  boolean hasEnded() {
    return ended;
  }

  /** Its process has loaded another JVM. */
  void end() {
    ended = true;
  }

  /** When a name was last lost because it frees code. */
  long lastLoss() {
    CodeKeeper current = keeper;
    return current == null ? Long.MIN_VALUE : current.lastLoss();
  }

  void add(Sighting sighting) {
    waiting.add(sighting);
  }

  /** A sample will not be looked at. */
  void skip() {
    skipped.set(true);
  }

  List<Sighting> takeWaiting() {
    List<Sighting> taken = new ArrayList<>();
    for (Sighting next = waiting.poll(); next != null; next = waiting.poll()) {
      taken.add(next);
    }
    return taken;
  }

  void keep(List<Sighting> sightings, JournalWriter journal) {
    CodeKeeper current = keeper;
    try {
      if (current == null) {
        // A few stubs run before the JVM can be read. Their samples wait for it.
        sightings.stream().limit(MOST_FROM_START_UP - fromStartUp.size()).forEach(fromStartUp::add);
        current = open(journal);
        keeper = current;
        current.keep(fromStartUp, false);
        fromStartUp.clear();
      }
      current.keep(sightings, skipped.getAndSet(false));
    } catch (StaleException stillStarting) {
      skip(); // The next round tries again.
    } catch (ProcessGoneException gone) {
      if (current == null) {
        journal.refusal("a JVM exited before it could be read; record a longer run");
      } else {
        current.closeAtExit();
      }
      ended = true;
    } catch (FootfallException refused) {
      journal.refusal(String.valueOf(refused.getMessage()));
      ended = true;
    }
  }

  private CodeKeeper open(JournalWriter journal) {
    if (jvm == null) {
      jvm = HotSpot.open(pid);
    }
    boolean allInlining = jvm.recordsAllInlining();
    if (mayChangeFlag && !allInlining) {
      jvm.setRecordsAllInlining(true);
      changedFlag = true;
    }
    journal.jvm(pid, loadTime, jvm.codeCacheStart(), jvm.codeCacheEnd(), allInlining);
    return new CodeKeeper(pid, loadTime, jvm, journal);
  }

  /** Leaves the JVM as it was found. */
  void close() {
    try (HotSpot opened = jvm) {
      if (opened != null && changedFlag) {
        opened.setRecordsAllInlining(false);
      }
    } catch (ProcessGoneException nothingToRestore) {
      // Its flags went with it.
    }
  }
}

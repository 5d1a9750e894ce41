package dev.footfall.internal.hotspot.watch;

import dev.footfall.FootfallException;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.hotspot.StaleException;
import dev.footfall.internal.hotspot.journal.JournalWriter;
import dev.footfall.internal.linux.ProcessGoneException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One JVM, from the loading of its library to its end. Any thread adds; one does the rest. */
final class WatchedJvm {
  final int pid;
  final long libraryAddress;

  private final long loadTime;
  private final boolean mayChangeFlag;
  private final ConcurrentLinkedQueue<Sighting> waiting = new ConcurrentLinkedQueue<>();
  private @Nullable HotSpot jvm;
  private @Nullable CodeKeeper keeper;
  private boolean changedFlag;
  private volatile boolean ended;
  private volatile boolean unreadable;

  WatchedJvm(int pid, long libraryAddress, long loadTime, boolean mayChangeFlag) {
    this.pid = pid;
    this.libraryAddress = libraryAddress;
    this.loadTime = loadTime;
    this.mayChangeFlag = mayChangeFlag;
  }

  boolean hasEnded() {
    return ended || unreadable;
  }

  /** Its process has exited, or has loaded another JVM. */
  void end() {
    ended = true;
  }

  void add(Sighting sighting) {
    waiting.add(sighting);
  }

  List<Sighting> takeWaiting() {
    List<Sighting> taken = new ArrayList<>();
    for (Sighting next = waiting.poll(); next != null; next = waiting.poll()) {
      taken.add(next);
    }
    return taken;
  }

  void keep(List<Sighting> sightings, JournalWriter journal) {
    if (unreadable) {
      return;
    }
    try {
      if (keeper == null) {
        keeper = new CodeKeeper(pid, loadTime, open(), journal);
      }
      // System.nanoTime is the monotonic clock, which the recording has too.
      keeper.keep(sightings, System.nanoTime());
    } catch (StaleException stillStarting) {
      // No sample so far can be in Java code. The next round tries again.
    } catch (ProcessGoneException gone) {
      if (keeper == null) {
        journal.refusal("a JVM exited before it could be read; record a longer run");
      }
      unreadable = true;
    } catch (FootfallException refused) {
      journal.refusal(String.valueOf(refused.getMessage()));
      unreadable = true;
    }
  }

  private HotSpot open() {
    if (jvm == null) {
      jvm = HotSpot.open(pid);
    }
    if (mayChangeFlag && !jvm.recordsAllInlining()) {
      jvm.setRecordsAllInlining(true);
      changedFlag = true;
    }
    return jvm;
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

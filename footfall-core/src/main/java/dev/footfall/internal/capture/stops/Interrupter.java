package dev.footfall.internal.capture.stops;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Without perf events: finds running threads in {@code /proc}, and stops them where they are. */
final class Interrupter {
  /** Looking for threads takes at most one part in this many of our time. */
  private static final int SCAN_SHARE = 10;

  private static final long LONGEST_SCAN_GAP = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LONGEST_REST = TimeUnit.MILLISECONDS.toNanos(5);

  private final Family family;
  private final Catcher catcher;
  private final Pace pace;
  private final Crew crew;
  private long nextScan = System.nanoTime();
  private long stops;

  Interrupter(List<Integer> pids, Catcher catcher, Pace pace, Crew crew) {
    family = new Family(pids);
    this.catcher = catcher;
    this.pace = pace;
    this.crew = crew;
  }

  void start() {
    crew.start(this::work);
  }

  void tellOfRisk(Diagnostics diagnostics) {
    if (stops > 0) {
      diagnostics.note(
          (Text.count(stops, "stop") + " could not wait for user mode, so a long read")
              + " or write may have returned early; that needs the right to open perf events");
    }
  }

  private void work() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    while (crew.rest(random.nextLong(1 + Math.min(pace.period() / 2, LONGEST_REST)))) {
      if (!pass()) {
        start();
        return;
      }
    }
  }

  /** Stops each thread that is due. Returns false if this thread may still be tracing one. */
  private boolean pass() {
    long period = pace.period();
    long start = System.nanoTime();
    if (start - nextScan >= 0) {
      pace.threadsRanFor(family.scan(period));
      nextScan = start + Math.min(SCAN_SHARE * (System.nanoTime() - start), LONGEST_SCAN_GAP);
    }
    for (Family.Member thread : family.due(period)) {
      if (crew.isDismissed()) {
        break;
      }
      Catcher.Outcome outcome = catcher.stopAnywhere(thread.pid, thread.tid, period);
      if (outcome == Catcher.Outcome.STILL_TRACED) {
        return false;
      } else if (outcome != Catcher.Outcome.MISSED) {
        thread.owedNanos -= period;
      }
      stops += outcome == Catcher.Outcome.STOPPED || outcome == Catcher.Outcome.IN_KERNEL ? 1 : 0;
    }
    return true;
  }
}

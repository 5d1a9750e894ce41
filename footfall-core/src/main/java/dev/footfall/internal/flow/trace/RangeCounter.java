package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.Interner;
import dev.footfall.internal.model.PairCounts;
import dev.footfall.internal.pt.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts taken branches, and the straight ranges between them, as branch records would show them if
 * none were missed. A range can span runs, so a run is counted by the block that opened the range
 * that it starts in. Runs are taken apart only once, at the end.
 */
public final class RangeCounter implements FlowListener {
  /** Takes the counts. One range or branch may be given in several parts. */
  public interface Totals {
    /** The instructions from {@code first} to {@code last}, both included, ran in a row. */
    void range(Mapping mapping, long first, long last, long count);

    /** The last instruction of {@code source} went to {@code target}. */
    void branch(Block source, @Nullable Mapping targetMapping, long target, long count);
  }

  private static final int MOST_TALLIES = 1 << 19;

  /** In place of an opener's number, which counts from 1: no range is open. */
  private static final int CLOSED = 0;

  private static final int UNUSED = -1;

  /** A run's counts with no range open, and for the first two openers that it came after. */
  private static final class Tally {
    final Run run;
    final int number;

    /** All ones if the run closes no range, and so leaves open the one that it starts in. */
    final int carries;

    /** Otherwise, the opener of the range that it leaves open. */
    final int tail;

    int firstOpener = UNUSED;
    int secondOpener = UNUSED;
    long total;
    long afterFirst;
    long afterSecond;

    Tally(Run run, int number, boolean carries, int tail) {
      this.run = run;
      this.number = number;
      this.carries = carries ? -1 : 0;
      this.tail = tail;
    }
  }

  /** A range that is open, as far as it has got. */
  private record OpenRange(Block opener, Block last) {}

  private final Totals totals;
  private final List<Tally> tallies = new ArrayList<>();
  private final Map<ThreadId, OpenRange> openByThread = new HashMap<>();
  private Interner<Block> openers = new Interner<>();

  /** By tally and opener, for the openers that a tally has no room for. */
  private PairCounts others = new PairCounts();

  private ThreadId thread = ThreadId.SOLE;
  private int open = CLOSED;
  private int lastTally;

  /** The range that was open when something came between two runs. The next may continue it. */
  private @Nullable OpenRange paused;

  public RangeCounter(Totals totals) {
    this.totals = totals;
  }

  /** Which opener comes next cannot be predicted, so the usual path takes no branch on it. */
  @Override
  public void run(Run run) {
    Tally tally = (Tally) run.memo();
    if (tally == null || paused != null) {
      tally = prepare(run);
    }
    int opener = open;
    int isFirst = isZero(opener ^ tally.firstOpener);
    int isSecond = isZero(opener ^ tally.secondOpener);
    tally.total++;
    tally.afterFirst += isFirst;
    tally.afterSecond += isSecond;
    if ((isFirst | isSecond | isZero(opener)) == 0) {
      addOpener(tally, opener);
    }
    int kept = opener & tally.carries;
    open = kept | (tally.tail & -isZero(kept));
    lastTally = tally.number;
  }

  @Override
  public void thread(ThreadId next) {
    pause();
    if (paused != null) {
      openByThread.put(thread, paused);
    }
    paused = openByThread.remove(next);
    thread = next;
  }

  @Override
  public void event(Event event) {
    pause();
  }

  @Override
  public void skipped(Event event) {
    pause();
  }

  @Override
  public void skipped(Run run) {
    closeRange();
  }

  @Override
  public void gap(Gap gap) {
    closeRange();
  }

  /** Hands over all that has not been yet. */
  public void finish() {
    closeRange();
    for (OpenRange range : openByThread.values()) {
      paused = range;
      closeRange();
    }
    openByThread.clear();
    flush();
  }

  private static int isZero(int value) {
    return ((value - 1) & ~value) >>> (Integer.SIZE - 1);
  }

  private Tally prepare(Run run) {
    if (tallies.size() >= MOST_TALLIES) {
      pause();
      flush();
    }
    Block first = run.block(0);
    if (paused != null
        && paused.last.end() == first.address()
        && paused.last.mapping().equals(first.mapping())) {
      open = numberOf(paused.opener);
      paused = null;
    } else if (paused != null) {
      closeRange();
    }
    return run.memo() instanceof Tally known ? known : newTally(run);
  }

  private Tally newTally(Run run) {
    int start = run.size();
    while (start > 0 && !closes(run, start - 1)) {
      start--;
    }
    int tail = start == run.size() ? CLOSED : numberOf(run.block(start));
    Tally tally = new Tally(run, tallies.size(), start == 0, tail);
    tallies.add(tally);
    run.setMemo(tally);
    return tally;
  }

  private void addOpener(Tally tally, int opener) {
    if (tally.firstOpener == UNUSED) {
      tally.firstOpener = opener;
      tally.afterFirst = 1;
    } else if (tally.secondOpener == UNUSED) {
      tally.secondOpener = opener;
      tally.afterSecond = 1;
    } else {
      others.add(tally.number, opener, 1);
    }
  }

  private void pause() {
    if (open != CLOSED) {
      Run last = tallies.get(lastTally).run;
      paused = new OpenRange(opener(open), last.block(last.size() - 1));
      open = CLOSED;
    }
  }

  private void closeRange() {
    pause();
    if (paused != null) {
      totals.range(paused.opener.mapping(), paused.opener.address(), paused.last.last(), 1);
      paused = null;
    }
  }

  private void flush() {
    long[] afterOthers = new long[tallies.size()];
    others.forEach((tally, opener, count) -> {
      closeFirstRange(tallies.get((int) tally).run, (int) opener, count);
      afterOthers[(int) tally] += count;
    });
    for (Tally tally : tallies) {
      long continued = tally.afterFirst + tally.afterSecond + afterOthers[tally.number];
      closeFirstRange(tally.run, CLOSED, tally.total - continued);
      closeFirstRange(tally.run, tally.firstOpener, tally.afterFirst);
      closeFirstRange(tally.run, tally.secondOpener, tally.afterSecond);
      expandRest(tally.run, tally.total);
      tally.run.setMemo(null);
    }
    tallies.clear();
    others = new PairCounts();
    openers = new Interner<>();
  }

  private void closeFirstRange(Run run, int opener, long count) {
    for (int i = 0; i < run.size() && count > 0; i++) {
      if (closes(run, i)) {
        Block start = opener == CLOSED ? run.block(0) : opener(opener);
        totals.range(start.mapping(), start.address(), run.block(i).last(), count);
        return;
      }
    }
  }

  /** Hands over a run's branches, and the ranges that both open and close in it. */
  private void expandRest(Run run, long count) {
    for (int i = 0, start = -1; i < run.size(); i++) {
      if (closes(run, i)) {
        if (start >= 0) {
          Block opener = run.block(start);
          totals.range(opener.mapping(), opener.address(), run.block(i).last(), count);
        }
        start = i + 1;
      }
      if (run.branches(i)) {
        totals.branch(run.block(i), run.nextMapping(i), run.next(i), count);
      }
    }
  }

  private int numberOf(Block opener) {
    return openers.intern(opener) + 1;
  }

  private Block opener(int number) {
    return openers.values().get(number - 1);
  }

  private static boolean closes(Run run, int index) {
    return run.branches(index) || run.block(index).source().isLast();
  }
}

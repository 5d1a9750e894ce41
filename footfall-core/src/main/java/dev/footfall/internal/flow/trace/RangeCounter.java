package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.flow.trace.TallySheet.CLOSED;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.pt.PacketEvent;
import dev.footfall.internal.tables.Interner;
import java.util.HashMap;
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
    void branch(DecodedBlock source, @Nullable Mapping targetMapping, long target, long count);
  }

  private static final int MOST_TALLIES = 1 << 19;

  /** The most runs, counted or not, that all sheets together have room for. */
  private static final int MOST_ROOM = 1 << 21;

  /** A range that is open, as far as it has got. */
  private record OpenRange(DecodedBlock opener, DecodedBlock last) {}

  private final Totals totals;
  private final Map<Object, TallySheet> sheetOfFamily = new HashMap<>();
  private final Map<ThreadId, OpenRange> openByThread = new HashMap<>();
  private Interner<DecodedBlock> openers = new Interner<>();

  private @Nullable TallySheet lastSheet;
  private int tallies;
  private int room;

  private ThreadId thread = ThreadId.SOLE;
  private int open = CLOSED;
  private @Nullable Run lastRun;

  /** The range that was open when something came between two runs. The next may continue it. */
  private @Nullable OpenRange paused;

  public RangeCounter(Totals totals) {
    this.totals = totals;
  }

  @Override
  public void run(Run run) {
    if (tallies >= MOST_TALLIES || room > MOST_ROOM) {
      pause();
      flush();
    }
    if (paused != null) {
      resume(paused, run.block(0));
    }
    TallySheet sheet = sheetOf(run);
    if (!sheet.has(run)) {
      introduce(run, sheet);
    }
    open = sheet.count(run, open);
    lastRun = run;
  }

  @Override
  public int runs(Run[] numbered, int[] numbers, int from) {
    int at = from;
    while (numbers[at] >= 0) {
      Run first = numbered[numbers[at]];
      run(first);
      TallySheet sheet = sheetOf(first);
      at = sheet.countFamiliar(numbers, at + 1, open);
      open = sheet.leftOpen();
      lastRun = numbered[numbers[at - 1]];
    }
    return at;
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
  public void event(PacketEvent event) {
    pause();
  }

  @Override
  public void skipped(PacketEvent event) {
    pause();
  }

  @Override
  public void skipped(Run run) {
    closeRange();
  }

  @Override
  public void gap(FlowGap gap) {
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

  private TallySheet sheetOf(Run run) {
    if (lastSheet == null || !lastSheet.family.equals(run.family)) {
      lastSheet = sheetOfFamily.computeIfAbsent(run.family, TallySheet::new);
    }
    return lastSheet;
  }

  private void resume(OpenRange range, DecodedBlock next) {
    if (range.last.end() == next.address() && range.last.mapping().equals(next.mapping())) {
      open = numberOf(range.opener);
      paused = null;
    } else {
      closeRange();
    }
  }

  private void introduce(Run run, TallySheet sheet) {
    int start = run.size();
    while (start > 0 && !closes(run, start - 1)) {
      start--;
    }
    int tail = start == run.size() ? CLOSED : numberOf(run.block(start));
    room += sheet.makeRoomFor(run);
    sheet.add(run, tail, start == 0);
    tallies++;
  }

  private void pause() {
    if (open != CLOSED && lastRun != null) {
      paused = new OpenRange(opener(open), lastRun.block(lastRun.size() - 1));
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
    for (TallySheet sheet : sheetOfFamily.values()) {
      sheet.forEach(this::closeFirstRange, this::expandRest);
    }
    sheetOfFamily.clear();
    lastSheet = null;
    tallies = 0;
    room = 0;
    openers = new Interner<>();
  }

  private void closeFirstRange(Run run, int opener, long count) {
    for (int i = 0; i < run.size(); i++) {
      if (closes(run, i)) {
        DecodedBlock start = opener == CLOSED ? run.block(0) : opener(opener);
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
          DecodedBlock opener = run.block(start);
          totals.range(opener.mapping(), opener.address(), run.block(i).last(), count);
        }
        start = i + 1;
      }
      if (run.branches(i)) {
        totals.branch(run.block(i), run.nextMapping(i), run.next(i), count);
      }
    }
  }

  private int numberOf(DecodedBlock opener) {
    return openers.intern(opener) + 1;
  }

  private DecodedBlock opener(int number) {
    return openers.values().get(number - 1);
  }

  private static boolean closes(Run run, int index) {
    return run.branches(index) || run.block(index).source().isLast();
  }
}

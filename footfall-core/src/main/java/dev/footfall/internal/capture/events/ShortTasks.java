package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;

/**
 * Gives short-lived threads and processes their share of a clock event's samples.
 *
 * <p>The kernel starts each new task's timer at a whole period, so one that runs for less is never
 * sampled, and every task loses half a period on average. While that adds up to a real share, the
 * tasks' parents get a {@link FineClock} to pass on. A young task is then sampled by that clock in
 * place of the usual one, and its samples are thinned to the rate that was asked for. So the
 * recording has one event at one rate, and a program without short tasks pays nothing.
 */
final class ShortTasks implements AutoCloseable {
  /** At half a period each, that many exits lose 2% of the samples. */
  private static final double EXITS_PER_SAMPLE = 0.04;

  private static final int FEWEST_EXITS = 4;
  private static final double MEMORY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int SAMPLES_PER_LIFE = 32;
  private static final int LEAST_SPEED_UP = 4;
  private static final int MOST_SPEED_UP = 16;

  /** A low rate is sped up further, since tasks live no longer for it. */
  private static final long ALWAYS_ALLOWED_NANOS = 125_000;

  /** In periods. The half makes up for what the usual clock misses at a task's end. */
  private static final double YOUTH = 16.5;

  /** Each takes a descriptor for each CPU. */
  private static final int MAX_PARENTS = 32;

  private static final long FIRST_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long RENEWAL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final FineClock fine;
  private final long period;
  private final long usualId;

  private final RecordPatch patch = new RecordPatch();
  private final Random random = new Random();
  private final long start = System.nanoTime();

  /** Living threads that have started a task, the latest last. */
  private final SequencedSet<Integer> parents = new LinkedHashSet<>();

  private final IntHashSet exited = new IntHashSet();

  // Since the fine clock was last opened: where, who was born, and whom it sampled for how long.
  private final IntHashSet openedOn = new IntHashSet();
  private final IntHashSet born = new IntHashSet();
  private final IntLongHashMap ages = new IntLongHashMap();
  private boolean someoneGrewUp;

  /** 0 while the fine clock is closed. */
  private long finePeriod;

  private long shortestPeriod;
  private long lastRound = start;
  private long lastRenewal = start - RENEWAL_NANOS;
  private double recentExits;
  private double recentSamples;

  // Thinning keeps the sample at one random point of each period of the young tasks' time.
  private long youngNanos;
  private long nextKept;

  ShortTasks(DeclaredEvent clock, FineClock fine) {
    this.fine = fine;
    period = TimeUnit.SECONDS.toNanos(1) / clock.attr().toAttr().samplePeriod();
    usualId = clock.ids().getFirst();

    shortestPeriod =
        Math.max(Math.min(period / MOST_SPEED_UP, ALWAYS_ALLOWED_NANOS), fine.shortestPeriod());
    nextKept = random.nextLong(period);
  }

  /** A period that the user gave is kept exactly, and other events have no timer. */
  static boolean suits(EventAttr attr) {
    return TimeAccount.isClock(attr) && attr.has(EventAttr.FREQ);
  }

  /** How long a task that starts now runs before its first sample. */
  long firstPeriod() {
    return finePeriod == 0 ? period : finePeriod;
  }

  /** Rounds start short, or a brief run would be over before its short tasks were noticed. */
  long longestRoundNanos() {
    return Math.max(FIRST_ROUND_NANOS, (System.nanoTime() - start) / 2);
  }

  /** Passes on the records that belong in the recording, all as the usual clock's. */
  void filter(Bytes records, long offset, ObjLongConsumer<Bytes> next) {
    int type = records.i32(offset);
    if (type == RecordType.SAMPLE) {
      filterSample(records, offset, next);
      return;
    } else if (type == RecordType.FORK) {
      born.add(records.i32(offset + RecordPatch.TASK_TID));
      parents.addLast(records.i32(offset + RecordPatch.TASK_PARENT_TID));
    } else if (type == RecordType.EXIT) {
      exited.add(records.i32(offset + RecordPatch.TASK_TID));
      recentExits++;
    } else if (type == RecordType.LOST && finePeriod != 0) {
      long wanted = Math.ceilDiv(records.u64(offset + RecordPatch.LOST_COUNT) * finePeriod, period);
      shortestPeriod = Math.max(shortestPeriod, finePeriod * 3 / 2);
      next.accept(
          patch.load(records, offset).setId(usualId).set(RecordPatch.LOST_COUNT, wanted).bytes, 0);
      return;
    }
    if (fine.wrote(records.u64(offset + LiveRecords.sizeAt(records, offset) - Long.BYTES))) {
      next.accept(patch.load(records, offset).setId(usualId).bytes, 0);
    } else {
      next.accept(records, offset);
    }
  }

  private void filterSample(Bytes records, long offset, ObjLongConsumer<Bytes> next) {
    long id = records.u64(offset + RecordPatch.SAMPLE_ID);
    int tid = records.i32(offset + RecordPatch.SAMPLE_TID);
    if (id == usualId) {
      long age = ages.get(tid);
      if (age == 0 || age > YOUTH * period) {
        recentSamples++;
        next.accept(records, offset);
      }
    } else if (!fine.wrote(id)) {
      next.accept(records, offset);
    } else if (!openedOn.contains(tid)) {
      long weight = records.u64(offset + RecordPatch.SAMPLE_PERIOD);
      long age = ages.addTo(tid, weight);
      // The fine clock misses half a period of each task too, which its first sample makes up for.
      if (age > YOUTH * period) {
        someoneGrewUp = true;
      } else if (isKept(age == weight ? weight * 3 / 2 : weight)) {
        recentSamples++;
        patch.load(records, offset).setId(usualId).set(RecordPatch.SAMPLE_PERIOD, period);
        next.accept(patch.bytes, 0);
      }
    }
  }

  private boolean isKept(long weight) {
    youngNanos += weight;
    if (youngNanos <= nextKept) {
      return false;
    }
    nextKept = (nextKept / period + 1) * period + random.nextLong(period);
    return true;
  }

  /**
   * Opens, tunes or closes the fine clock. Call it when the rings have been emptied.
   *
   * @param drain empties them again
   */
  void endRound(Runnable drain) {
    long now = System.nanoTime();
    forgetExited();
    long wanted = wantedPeriod();
    boolean switches = (wanted == 0) != (finePeriod == 0);
    // Closing is the only way to take the clock from a grown task, or to be sure none has it twice.
    boolean stale = wanted != 0 && (someoneGrewUp || missesAParent() || fine.missesACpu());
    if ((switches || stale) && now - lastRenewal >= RENEWAL_NANOS) {
      renew(wanted, drain);
      lastRenewal = now;
    } else if (!switches && wanted != 0) {
      fine.setPeriod(wanted);
      finePeriod = wanted;
    }
    double fading = Math.exp((lastRound - now) / MEMORY_NANOS);
    recentExits *= fading;
    recentSamples *= fading;
    lastRound = now;
  }

  private void forgetExited() {
    for (int tid : exited.toArray()) {
      parents.remove(tid);
      born.remove(tid);
      ages.remove(tid);
      openedOn.remove(tid);
    }
    exited.clear();
    while (parents.size() > MAX_PARENTS) {
      parents.removeFirst();
    }
  }

  /** 0 for none. It varies, or tasks that do the same would all be sampled at the same points. */
  private long wantedPeriod() {
    // It is easier to stay on than to come on, so that it does not flutter.
    double exits = finePeriod == 0 ? recentExits : 2 * recentExits;
    if (exits < FEWEST_EXITS
        || exits < EXITS_PER_SAMPLE * recentSamples
        || shortestPeriod > period / 2) {
      return 0;
    }
    long life = (long) (period * recentSamples / recentExits);
    long least =
        Math.max(shortestPeriod, Math.min(life / SAMPLES_PER_LIFE, period / LEAST_SPEED_UP));
    return least + random.nextLong(1 + least / 2);
  }

  private boolean missesAParent() {
    for (int parent : parents) {
      if (!openedOn.contains(parent) && !born.contains(parent)) {
        return true;
      }
    }
    return false;
  }

  private void renew(long wanted, Runnable drain) {
    fine.close();
    drain.run();
    forgetExited();
    fine.forgetIds();
    openedOn.clear();
    born.clear();
    ages.clear();
    someoneGrewUp = false;
    finePeriod = wanted;
    for (int parent : wanted == 0 ? List.<Integer>of() : parents) {
      openedOn.add(parent);
      fine.openOn(parent, wanted);
    }
  }

  @Override
  public void close() {
    fine.close();
  }
}

package dev.footfall.internal.capture.wall;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.events.SampledEvent;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.ThreadPools;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * Follows the lives of a recording's threads, and writes them as samples. Reads of stacks, and
 * samples of waits that go on, have budgets that do not grow with the number of threads.
 */
public final class WallSource {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /** A short recording needs its looks soon, and a long one must be cheap. */
  private static final long SHORTEST_ROUND = TimeUnit.MILLISECONDS.toNanos(2);

  private static final long LONGEST_ROUND = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int ROUNDS_PER_AGE = 250;

  // One budget pays for looks at threads, and for the stacks that are then read and unwound.
  private static final long NANOS_PER_LOOK = SECOND / 2000;
  private static final long NANOS_PER_READ = SECOND / 120;
  private static final long RESERVE = 6 * SECOND;

  /**
   * A long recording is as precise with fewer looks a second, so their price rises with its age.
   */
  private static final long AGE_PER_PRICE = 5 * SECOND;

  private static final int HIGHEST_PRICE = 4;
  private static final int MOST_READS_IN_A_ROUND = 500;

  /** A wait this long is read whatever the budget. */
  private static final long LONG_WAIT = 2 * SECOND;

  private static final long NANOS_PER_VISIT = SECOND / 100;
  private static final long SHORTEST_TOUR = SECOND / 10;
  private static final long TOUR_THAT_SETTLES = 5 * SECOND;

  /** After this many CPU samples, they are thinned by one more, up to {@link #MOST_THINNING}. */
  private static final int SAMPLES_PER_THINNING = 2000;

  private static final int MOST_THINNING = 16;

  /** A smaller difference between time on a CPU and its samples is chance. */
  private static final long UNSAMPLED_WORTH_PAYING = SECOND / 100;

  private record PoolName(int pid, String name) {}

  /** A thread, with its places in the lists. */
  private static final class Followed {
    final Life life;
    PoolName poolName;
    boolean isListed;
    boolean hasEnded;

    Followed(Life life, PoolName poolName) {
      this.life = life;
      this.poolName = poolName;
    }
  }

  private final RecordEncoder out;
  private final StackReader reader;
  private final SampleValues values = new SampleValues();
  private final Life.Ledger ledger = this::write;
  private final SplittableRandom random = new SplittableRandom();
  private final IntObjectHashMap<Followed> threads = new IntObjectHashMap<>();
  private final Map<PoolName, Pool> pools = new HashMap<>();

  /** Those that have blocked since their stack was last read. */
  private final List<Followed> unread = new ArrayList<>();

  private final List<Followed> justRead = new ArrayList<>();

  /** Those that the present tour has still to visit. */
  private final List<Followed> tour = new ArrayList<>();

  private final long start = System.nanoTime();
  private long readsPaidUntil = start - RESERVE;
  private long visitsPaidUntil = start;
  private long tourStart = start;
  private long lastSettling = start;
  private boolean tourSettles;

  /** No record that is still to come is older than this. */
  private long heardUntil = start;

  private long lastRoundEnd = start;

  /** Sampling favours some short threads at the expense of others, so they share one balance. */
  private long unsampledOfEnded;

  private long cpuSamples;
  private long written;

  /** {@code event} is {@link #event} as the recording has declared it. */
  public WallSource(
      DeclaredEvent event, RecordEncoder out, LiveUnwinder unwinder, boolean samplesKernel) {
    this.out = out;
    reader = new StackReader(event, unwinder, samplesKernel);
  }

  /** A sample's period is its weight, and its address the number of its {@link WallState}. */
  public static SampledEvent event() {
    AttrBuilder attr = Events.dummy().period(1).samples(SampleField.ADDR | SampleField.PERIOD);
    CallGraph.AUTO.applyTo(attr);
    return new SampledEvent(WallState.EVENT, attr, true);
  }

  public void switched(int pid, int tid, long time, boolean isOut, boolean preempted) {
    heardUntil = Math.max(heardUntil, time);
    Followed thread = threads.get(tid);
    if (thread == null) {
      if (isOut || tid <= 0) {
        return; // the last switch of one that has ended
      }
      thread = follow(pid, tid, "", time, false);
    }
    if (!isOut) {
      thread.life.switchedIn(time);
    } else {
      thread.life.switchedOut(time, preempted);
      if (!preempted) {
        list(thread);
      }
    }
  }

  /** A sample of the CPU's clock, which has been unwound. */
  public void sampled(Sample sample) {
    Followed thread = threads.get(sample.tid());
    if (thread != null && sample.time() >= start) {
      long thinning = Math.min(MOST_THINNING, 1 + cpuSamples++ / SAMPLES_PER_THINNING);
      boolean isFirst = thread.life.sampled(sample.time(), sample.period());
      // By chance rather than by count, so as not to keep step with the program.
      if (isFirst || random.nextLong(thinning) == 0) {
        thread.life.ranAt(sample.time(), WallStack.of(WallState.RUNNING, sample));
      }
    }
  }

  /** A thread has a new name or a new program, or was there before the recording. */
  public void named(CommRecord comm, long time) {
    Followed thread = threads.get(comm.tid());
    if (comm.exec() && (thread == null || thread.poolName.name.isEmpty())) {
      endFormerSelf(comm.pid(), time);
    }
    if (thread == null) {
      thread = follow(comm.pid(), comm.tid(), comm.name(), time, false);
    }
    thread.poolName = new PoolName(comm.pid(), ThreadPools.of(comm.name()));
    if (comm.exec()) {
      thread.life.switchedIn(time);
      thread.life.settle(time - 1, true);
      pools.keySet().removeIf(name -> name.pid == comm.pid());
      thread.life.forgetStacks(poolOf(thread.poolName));
    } else {
      thread.life.pool = poolOf(thread.poolName);
    }
  }

  /**
   * Another thread's exec ends the main one and takes its id. No record tells that its own is gone.
   */
  private void endFormerSelf(int pid, long time) {
    for (Followed thread : all()) {
      if (thread.life.pid == pid && thread.life.tid != pid) {
        ended(thread.life.tid, time);
      }
    }
  }

  public void born(TaskRecord task, long time) {
    if (!task.alreadyRunning() && !threads.containsKey(task.tid())) {
      Followed parent = threads.get(task.parentTid());
      follow(task.pid(), task.tid(), parent == null ? "" : parent.poolName.name, time, true);
    }
  }

  public void ended(int tid, long time) {
    Followed thread = threads.get(tid);
    if (thread != null) {
      thread.life.switchedIn(time - 1);
      end(thread, time - 1);
    }
  }

  /** Every record up to the start of this round has been shown. */
  public void endRound() {
    heardUntil = Math.max(heardUntil, lastRoundEnd);
    for (Followed thread : justRead) {
      thread.life.confirm();
      if (thread.life.mayWaitUnseen()) {
        list(thread);
      }
    }
    justRead.clear();
    readStacks(System.nanoTime());
    visit(heardUntil);
    lastRoundEnd = System.nanoTime();
  }

  /** It varies, so that the looks do not keep step with a program's timers. */
  public long longestRoundNanos() {
    long age = System.nanoTime() - start;
    long round = Math.clamp(age / ROUNDS_PER_AGE, SHORTEST_ROUND, LONGEST_ROUND);
    return round / 2 + random.nextLong(round);
  }

  /** Pays all that is owed. The next file gets stacks of its own, with the names that they need. */
  public void endFile() {
    settleAll(heardUntil);
    pools.clear();
    justRead.clear();
    for (Followed thread : all()) {
      thread.life.forgetStacks(poolOf(thread.poolName));
      if (thread.life.mayWaitUnseen()) {
        list(thread);
      }
    }
  }

  /** The kernel has stopped recording, and its last records have been shown. */
  public void finish(Diagnostics diagnostics) {
    justRead.forEach(thread -> thread.life.confirm());
    settleAll(Math.max(heardUntil, lastRoundEnd));
    reader.finish(diagnostics);
  }

  public long samplesWritten() {
    return written;
  }

  private Followed follow(int pid, int tid, String name, long time, boolean isNew) {
    PoolName poolName = new PoolName(pid, ThreadPools.of(name));
    Pool pool = poolOf(poolName);
    long from = Math.max(start, time);
    Life life =
        isNew ? Life.born(pid, tid, pool, ledger, from) : Life.found(pid, tid, pool, ledger, from);
    Followed thread = new Followed(life, poolName);
    threads.put(tid, thread);
    if (!isNew) {
      list(thread);
    }
    return thread;
  }

  private Pool poolOf(PoolName name) {
    return pools.computeIfAbsent(name, _ -> new Pool(name.name.contains("*")));
  }

  private void list(Followed thread) {
    if (!thread.isListed) {
      thread.isListed = true;
      unread.add(thread);
    }
  }

  private void end(Followed thread, long time) {
    thread.life.end(time);
    thread.hasEnded = true;
    threads.remove(thread.life.tid);
    reader.forget(thread.life);
    unsampledOfEnded += thread.life.takeUnsampled();
    if (unsampledOfEnded >= UNSAMPLED_WORTH_PAYING || (threads.isEmpty() && unsampledOfEnded > 0)) {
      write(thread.life, time, WallStack.UNSAMPLED, unsampledOfEnded);
      unsampledOfEnded = 0;
    }
  }

  /** Takes the threads in random order: in a fixed one, a wait's turn would depend on the last. */
  private void readStacks(long now) {
    readsPaidUntil = Math.max(readsPaidUntil, now - RESERVE);
    for (int left = unread.size(); left > 0 && justRead.size() < MOST_READS_IN_A_ROUND; left--) {
      int index = readsPaidUntil < now ? random.nextInt(left) : left - 1;
      Followed thread = unread.get(index);
      unread.set(index, unread.set(left - 1, thread));
      Life life = thread.life;
      boolean isDue =
          life.mayWaitUnseen() && (life.isUnheardOf() || now - life.since() > LONG_WAIT);
      if (thread.hasEnded || ((isDue || readsPaidUntil < now) && read(thread, isDue, now))) {
        thread.isListed = false;
        unread.set(left - 1, unread.getLast());
        unread.removeLast();
      }
    }
    reader.unwindCopies();
  }

  /** Returns whether there is no more to read until the thread blocks again. */
  private boolean read(Followed thread, boolean isFree, long now) {
    long price = isFree ? 0 : Math.clamp((now - start) / AGE_PER_PRICE, 1, HIGHEST_PRICE);
    boolean mustSave = !isFree && now - readsPaidUntil < RESERVE / 2;
    readsPaidUntil += price * NANOS_PER_LOOK;
    switch (reader.copy(thread.life, mustSave)) {
      case RECALLED -> justRead.add(thread);
      case COPIED -> {
        readsPaidUntil += price * NANOS_PER_READ;
        justRead.add(thread);
      }
      case FORBIDDEN -> readsPaidUntil += price * NANOS_PER_READ;
      case GONE -> {
        // Usually its exit is among the next records. Else that was lost, or came before them all.
        if (thread.life.isUnheardOf() || heardUntil - thread.life.since() > LONG_WAIT) {
          end(thread, thread.life.since());
        }
        return thread.hasEnded;
      }
      case RUNNING -> {
        return !thread.life.mayWaitUnseen();
      }
    }
    return true;
  }

  /** Tours the threads, so that time is written about when it was spent. */
  private void visit(long time) {
    if (tour.isEmpty() && time - tourStart >= SHORTEST_TOUR) {
      tour.addAll(all());
      tourStart = time;
      visitsPaidUntil = Math.max(visitsPaidUntil, time - SHORTEST_TOUR);
      tourSettles = time - lastSettling >= TOUR_THAT_SETTLES;
      if (tourSettles) {
        lastSettling = time;
        pools.clear();
        tour.forEach(thread -> pools.put(thread.poolName, thread.life.pool));
      }
    }
    while (!tour.isEmpty() && visitsPaidUntil < time) {
      Followed thread = tour.removeLast();
      if (thread.hasEnded) {
        continue;
      }
      long before = written;
      if (tourSettles) {
        settle(thread.life, time, false);
      } else {
        thread.life.payPresentWait(time);
      }
      visitsPaidUntil += (written - before) * NANOS_PER_VISIT;
    }
  }

  private void settleAll(long time) {
    all().forEach(thread -> settle(thread.life, time, true));
  }

  private void settle(Life life, long time, boolean isFinal) {
    life.settle(time, isFinal);
    if (life.unsampled() >= (isFinal ? 1 : UNSAMPLED_WORTH_PAYING)) {
      write(life, time, WallStack.UNSAMPLED, life.takeUnsampled());
    }
  }

  private List<Followed> all() {
    List<Followed> all = new ArrayList<>(threads.size());
    threads.values().iterator().forEachRemaining(cursor -> all.add(cursor.value));
    return all;
  }

  private void write(Life life, long time, WallStack stack, long nanoseconds) {
    values.at(stack.mode, stack.ip).period(nanoseconds).dataAddress(stack.state.number());
    for (long entry : stack.chain) {
      values.caller(entry);
    }
    out.at(time).sample(life.pid, life.tid, values);
    written++;
  }
}

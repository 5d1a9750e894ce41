package dev.footfall.internal.capture.wall;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for every nanosecond of one thread, and gives each to a stack. It makes no system call,
 * and gets its events in order of time.
 *
 * <p>Every wait is measured, but only some are seen. A wait that was not seen is owed to the next
 * one that is, <em>of about the same length</em>. Among those, each is as likely to be seen, so
 * thousands of short sleeps keep their weight, and a long wait for a lock gets none of it.
 */
final class Life {
  /** Waits are classed by the power of two of their length, from 16 µs to 17 s. */
  static final int CLASSES = 21;

  private static final int SHORTEST_CLASS_BITS = 14;

  /** Takes the weighed stacks. */
  interface Ledger {
    void pay(Life life, long time, WallStack stack, long nanoseconds);
  }

  private enum Phase {
    /** It was there before the recording, and has not been heard of. */
    UNKNOWN,
    RUNNING,
    RUNNABLE,
    BLOCKED
  }

  /** A stack that was read during {@code [from, until]}. It holds if one wait spans all that. */
  private record Reading(WallStack stack, long from, long until) {}

  final int pid;
  final int tid;
  Pool pool;

  /** The highest address that the last walk of its stack needed, or 0. */
  long stackTop;

  private final Ledger ledger;
  private Phase phase;

  /** When the phase began, and up to when it has been accounted for. */
  private long since;

  private long accounted;

  private @Nullable Reading unconfirmed;

  /** The stack of the present wait, once that is certain. */
  private @Nullable WallStack waitingAt;

  private @Nullable WallStack lastSample;
  private final @Nullable WallStack[] lastSeen = new WallStack[CLASSES];
  private final long[] owedToWaits = new long[CLASSES];
  private @Nullable WallStack repeated;
  private long owedToRepeated;
  private long owedToSamples;
  private long owedToRunnable;

  /** Time on a CPU less the periods of its samples. It is negative if it got over its share. */
  private long unsampled;

  private Life(int pid, int tid, Pool pool, Ledger ledger, Phase phase, long time) {
    this.pid = pid;
    this.tid = tid;
    this.pool = pool;
    this.ledger = ledger;
    this.phase = phase;
    since = time;
    accounted = time;
  }

  /** A thread that may be doing anything. */
  static Life found(int pid, int tid, Pool pool, Ledger ledger, long time) {
    return new Life(pid, tid, pool, ledger, Phase.UNKNOWN, time);
  }

  static Life born(int pid, int tid, Pool pool, Ledger ledger, long time) {
    return new Life(pid, tid, pool, ledger, Phase.RUNNABLE, time);
  }

  void switchedIn(long time) {
    if (phase != Phase.RUNNING) {
      enter(Phase.RUNNING, time);
    }
  }

  void switchedOut(long time, boolean preempted) {
    if (phase == Phase.UNKNOWN) {
      phase = Phase.RUNNING;
    }
    enter(preempted ? Phase.RUNNABLE : Phase.BLOCKED, time);
  }

  /**
   * A CPU sample, whose period is owed to the next stack that {@link #ranAt} is given.
   *
   * @return whether it has no stack yet that could stand in for this sample's
   */
  boolean sampled(long time, long period) {
    if (phase == Phase.UNKNOWN) {
      phase = Phase.RUNNING;
    }
    switchedIn(time); // in case that record was lost
    unsampled -= period;
    owedToSamples += period;
    return lastSample == null;
  }

  /** A thread that is pre-empted has no stack to read, so its samples stand for that time too. */
  void ranAt(long time, WallStack stack) {
    lastSample = stack;
    payRunning(time);
  }

  /** Its stack was read while it seemed blocked. The records of that time are still to come. */
  void read(WallStack stack, long from, long until) {
    unconfirmed = new Reading(stack, from, until);
  }

  /** All records up to the end of the last {@link #read} have come. */
  void confirm() {
    confirmAt(Long.MAX_VALUE);
  }

  /** Whether it may be in a wait whose stack is not known. */
  boolean mayWaitUnseen() {
    return isWaiting() && waitingAt == null;
  }

  boolean isUnheardOf() {
    return phase == Phase.UNKNOWN;
  }

  /** Since when it has been waiting, running or runnable. */
  long since() {
    return since;
  }

  /** Pays for the waits that were seen, and one that goes on, so that they show in time. */
  void payPresentWait(long time) {
    if (waitingAt != null) {
      payOrHold(time, waitingAt, account(time));
    }
    payRepeated(time);
  }

  /**
   * Pays all that is owed, with the best stacks that there are by now.
   *
   * @param isFinal whether no later stack can serve, so that even a guess is better than waiting
   */
  void settle(long time, boolean isFinal) {
    if (!isWaiting()) {
      closePhase(time);
    } else if (waitingAt == null && isFinal) {
      owedToWaits[classOf(time - since)] += account(time);
    }
    payPresentWait(time);
    Map<WallStack, Long> dues = new LinkedHashMap<>();
    for (int length = 0; length < CLASSES; length++) {
      WallStack stack = owedToWaits[length] == 0 ? null : standIn(length, isFinal);
      if (stack != null) {
        dues.merge(stack, owedToWaits[length], Long::sum);
        owedToWaits[length] = 0;
      }
    }
    dues.forEach((stack, nanoseconds) -> pay(time, stack, nanoseconds));
    if (lastSample != null || isFinal) {
      payRunning(time);
    }
  }

  /** Threads of one name that come and go are alike, so those that were never seen may borrow. */
  void end(long time) {
    settle(time, true);
    for (int length = 0; length < CLASSES && !pool.isUniform; length++) {
      WallStack stack = lastSeen[length];
      if (stack != null) {
        pool.add(length, stack);
      }
    }
  }

  /** The key under which its pool may know the stack of a wait. */
  long outlineOf(BlockedCall call) {
    return call.outline(stackTop) ^ (pool.isUniform ? 0 : (long) tid << Integer.SIZE);
  }

  /** Gives up the time on a CPU that no sample stands for, which may be negative. */
  long takeUnsampled() {
    long time = unsampled;
    unsampled = 0;
    return time;
  }

  long unsampled() {
    return unsampled;
  }

  /** Its stacks will mean nothing from now on: the program or the file is another. */
  void forgetStacks(Pool fresh) {
    pool = fresh;
    unconfirmed = null;
    waitingAt = null;
    lastSample = null;
    repeated = null;
    Arrays.fill(lastSeen, null);
  }

  private boolean isWaiting() {
    return phase == Phase.BLOCKED || phase == Phase.UNKNOWN;
  }

  private void enter(Phase next, long time) {
    if (unconfirmed != null && time >= unconfirmed.from) {
      confirmAt(time);
    }
    closePhase(time);
    phase = next;
    since = accounted;
    waitingAt = null;
  }

  private void confirmAt(long endOfPhase) {
    Reading reading = unconfirmed;
    unconfirmed = null;
    if (reading != null && isWaiting() && since <= reading.from && reading.until <= endOfPhase) {
      phase = Phase.BLOCKED;
      waitingAt = reading.stack;
    }
  }

  private void closePhase(long time) {
    long length = account(time);
    if (phase == Phase.RUNNING) {
      unsampled += length;
    } else if (phase == Phase.RUNNABLE) {
      owedToRunnable += length;
    } else {
      int lengthClass = classOf(time - since);
      owedToWaits[lengthClass] += length;
      if (waitingAt != null) {
        lastSeen[lengthClass] = waitingAt;
        if (pool.isUniform) {
          pool.add(lengthClass, waitingAt);
        }
        payOrHold(time, waitingAt, owedToWaits[lengthClass]);
        owedToWaits[lengthClass] = 0;
      }
    }
  }

  /** A thread that waits at one place again and again gets one sample for many waits. */
  private void payOrHold(long time, WallStack stack, long nanoseconds) {
    if (Objects.equals(stack, repeated)) {
      owedToRepeated += nanoseconds;
    } else {
      payRepeated(time);
      pay(time, stack, nanoseconds);
      repeated = stack;
    }
  }

  private void payRepeated(long time) {
    if (repeated != null) {
      pay(time, repeated, owedToRepeated);
    }
    owedToRepeated = 0;
  }

  private long account(long time) {
    long length = Math.max(0, time - accounted);
    accounted += length;
    return length;
  }

  /** The stack for waits of a class: the thread's own before its pool's, and the nearest first. */
  private @Nullable WallStack standIn(int lengthClass, boolean isFinal) {
    if (waitingAt != null && classOf(accounted - since) == lengthClass) {
      return waitingAt;
    }
    boolean mayBorrow =
        pool.isUniform || (isFinal && Arrays.stream(lastSeen).allMatch(Objects::isNull));
    for (int distance = 0; distance < (isFinal ? CLASSES : 1); distance++) {
      int shorter = Math.max(0, lengthClass - distance);
      int longer = Math.min(CLASSES - 1, lengthClass + distance);
      WallStack stack = lastSeen[shorter] != null ? lastSeen[shorter] : lastSeen[longer];
      stack = stack == null && mayBorrow ? pool.lend(shorter) : stack;
      stack = stack == null && mayBorrow ? pool.lend(longer) : stack;
      if (stack != null) {
        return stack;
      }
    }
    return !isFinal ? null : waitingAt != null ? waitingAt : WallStack.UNSEEN;
  }

  private void payRunning(long time) {
    WallStack stack = lastSample;
    pay(time, stack == null ? WallStack.UNSAMPLED : stack, owedToSamples);
    if (owedToRunnable > 0) {
      WallStack runnable = WallStack.RUNNABLE;
      pay(time, stack == null ? runnable : stack.as(runnable.state), owedToRunnable);
    }
    owedToSamples = 0;
    owedToRunnable = 0;
  }

  private void pay(long time, WallStack stack, long nanoseconds) {
    if (nanoseconds > 0) {
      ledger.pay(this, time, stack, nanoseconds);
    }
  }

  private static int classOf(long nanoseconds) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanoseconds));
    return Math.clamp(bits - SHORTEST_CLASS_BITS, 0, CLASSES - 1);
  }
}

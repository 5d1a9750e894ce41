package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.flow.trace.RunCache.NOWHERE;
import static dev.footfall.internal.flow.trace.Walker.NO_OUTCOMES;

import dev.footfall.internal.pt.Batch;
import dev.footfall.internal.pt.TraceConfig;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Knows where in the code the flow is, moves it on to each goal, and puts the runs on the tape. A
 * method that returns false has lost the flow.
 */
final class Follower {
  private static final int OUTCOMES_A_LOOKUP = 6;

  private static final int MOST_PENDING = 60;
  private static final int FAILED = -1;
  private static final MethodHandle LEARNER = findLearner();

  private final MethodHandle learner = LEARNER;
  private final Sprint sprint = new Sprint();
  private final Walker walker;
  private final ReturnStack returns = new ReturnStack();
  private RunCache cache;

  private KnownCode context;
  private Tape tape;
  private int pid;
  private int bitness = Long.SIZE;
  private int place = NOWHERE;

  /** Outcomes that are waiting for the deferred target of an indirect branch before them. */
  private long pending = NO_OUTCOMES;

  private boolean sawDeferredTarget;

  Follower(TraceConfig config, RunCache cache, Tape tape) {
    walker = new Walker(config);
    this.cache = cache;
    this.tape = tape;

    context = cache.context(pid, bitness);
  }

  /** Goes on with another tape, and perhaps another cache. */
  void use(RunCache newCache, Tape newTape) {
    long address = address();
    newCache.setWindow(cache.window());
    for (int i = 0; i <= returns.top; i++) {
      if (returns.places[i] != NOWHERE) {
        returns.places[i] =
            newCache.place(newCache.context(pid, bitness), cache.addressOf(returns.places[i]));
      }
    }
    cache = newCache;

    tape = newTape;
    relocate(address);
  }

  void setWindow(TimeWindow window) {
    cache.setWindow(window);
    walker.anchor.reset(window.startsAtTimestamp());
  }

  void setContext(int newPid, int newBitness) {
    if (newPid != pid || newBitness != bitness) {
      pid = newPid;
      bitness = newBitness;
      relocate(address());
    }
  }

  boolean isFollowing() {
    return place != NOWHERE;
  }

  long address() {
    return cache.addressOf(place);
  }

  /** Whether this processor has been seen to send a target after outcomes that came later. */
  boolean defersTargets() {
    return sawDeferredTarget;
  }

  /** The last walk, which says why the flow was lost. */
  Walker walker() {
    return walker;
  }

  @Nullable DecodedBlock nextBlock() {
    return context.blockAt(cache.window(), address());
  }

  void moveTo(long address) {
    place = cache.place(context, address);
  }

  /** Tracing is off. The processor keeps its return addresses meanwhile. */
  void pause() {
    walker.anchor.reset(false);
    place = NOWHERE;
  }

  void lose() {
    pause();
    pending = NO_OUTCOMES;
    returns.clear();
  }

  /**
   * Follows as many of a batch's events as the table knows, and returns the first that is left. If
   * that is negative, it is the complement, and the flow was lost at the event before.
   */
  int sprint(Batch batch, int from) {
    if (pending != NO_OUTCOMES || walker.anchor.holds()) {
      return from;
    }
    tape.reserve(OUTCOMES_A_LOOKUP * Batch.CAPACITY);
    sprint.key = RunTable.key(place, Goal.OUTCOMES, NO_OUTCOMES);
    int next = sprint.run(batch, from, cache.table, returns, tape);
    return spend(sprint.key) ? next : ~next;
  }

  /** Takes up to 6 outcomes. */
  boolean outcomes(int bits) {
    if (pending == NO_OUTCOMES) {
      return spend(RunTable.key(place, Goal.OUTCOMES, bits));
    }
    int count = count(bits);
    if (count(pending) + count > MOST_PENDING) {
      return missTarget();
    }
    pending = pending << count | (bits ^ 1 << count);
    return true;
  }

  boolean target(long address) {
    if (!advance(Goal.TARGET, address, true)) {
      return false;
    }
    return pending == NO_OUTCOMES || resumeOutcomes();
  }

  /** Moves on to a goal that is no decision. */
  boolean reach(Goal goal, long operand) {
    return pending == NO_OUTCOMES ? advance(goal, operand, true) : missTarget();
  }

  /** As {@link #reach}, but nothing changes if the goal cannot be met. */
  boolean tryToReach(Goal goal, long operand) {
    return pending == NO_OUTCOMES && advance(goal, operand, false);
  }

  /** Follows the outcomes in a key until they run out, or an indirect branch holds them up. */
  private boolean spend(int start) {
    int key = start;
    boolean returning = (key & Goal.RETURN_THEN_OUTCOMES.code) != 0;
    for (boolean more = (key & RunTable.OUTCOMES_MASK) != NO_OUTCOMES; more; more = returning) {
      Goal goal = returning ? Goal.RETURN_THEN_OUTCOMES : Goal.OUTCOMES;
      key = step(key, goal, returning ? returns.peek() : 0, true);
      if (key == FAILED) {
        return false;
      }
      returning = (key & Goal.RETURN_THEN_OUTCOMES.code) != 0;
    }
    place = key >>> RunTable.PLACE_SHIFT;
    pending = key & RunTable.OUTCOMES_MASK;
    return true;
  }

  private boolean resumeOutcomes() {
    long bits = pending;
    pending = NO_OUTCOMES;
    sawDeferredTarget = true;
    for (int left = count(bits); left > 0; ) {
      int count = Math.min(left, OUTCOMES_A_LOOKUP);
      left -= count;
      if (!outcomes((1 << count) | ((int) (bits >>> left) & ((1 << count) - 1)))) {
        return false;
      }
    }
    return true;
  }

  private boolean advance(Goal goal, long operand, boolean insists) {
    int key = step(RunTable.key(place, goal, NO_OUTCOMES), goal, operand, insists);
    if (key != FAILED) {
      place = key >>> RunTable.PLACE_SHIFT;
    }
    return key != FAILED;
  }

  /** Takes the run that a key leads to, and returns the next key. */
  private int step(int key, Goal goal, long operand, boolean insists) {
    // What is right only so near to a timestamp stays out of the table.
    boolean isAnchored = walker.anchor.holds();
    int row = isAnchored ? RunTable.ABSENT : cache.table.find(key, operand);
    if (row == RunTable.ABSENT) {
      row = learnOutOfLine(key, goal, operand, insists);
    }
    if (row == RunTable.ABSENT) {
      return FAILED;
    }
    tape.addRun(cache.table.runAt(row));
    int next = cache.table.take(row, returns);
    if (isAnchored) {
      cache.table.remove(row);
    }
    return next;
  }

  private static int count(long outcomes) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(outcomes);
  }

  /**
   * Learning is frequent only at first. The JIT compiler would inline it, with the walker and the
   * x86 decoder, into every hot caller, and spend a second on that while the inner loops wait for
   * their turn. It does not look through a method handle that is no constant.
   */
  private int learnOutOfLine(int key, Goal goal, long operand, boolean insists) {
    try {
      return (int) learner.invokeExact(this, key, goal, operand, insists);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  private static MethodHandle findLearner() {
    MethodType type =
        MethodType.methodType(int.class, int.class, Goal.class, long.class, boolean.class);
    try {
      return MethodHandles.lookup().findVirtual(Follower.class, "learn", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("learn", e);
    }
  }

  int learn(int key, Goal goal, long operand, boolean insists) {
    if (key >>> RunTable.PLACE_SHIFT == NOWHERE) {
      return RunTable.ABSENT;
    }
    long start = cache.addressOf(key >>> RunTable.PLACE_SHIFT);
    int outcomes = key & RunTable.OUTCOMES_MASK;
    if (cache.isFull()) {
      tape.close();
    }
    long value = goal == Goal.RETURN_THEN_OUTCOMES ? cache.addressOf((int) operand) : operand;
    if (walker.walk(context, cache.window(), start, goal, outcomes, value)) {
      return cache.add(key, operand, context, walker);
    }
    if (insists) {
      tape.addRun(cache.number(walker));
    }
    return RunTable.ABSENT;
  }

  /** The indirect branch that held up some outcomes never got its target. */
  private boolean missTarget() {

    walker.missTarget(address());
    return false;
  }

  private void relocate(long address) {
    context = cache.context(pid, bitness);
    if (place != NOWHERE) {
      moveTo(address);
    }
  }
}

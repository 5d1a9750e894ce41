package dev.footfall.internal.capture.stacks;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.capture.events.Watchpoint;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.CutCauses;
import dev.footfall.internal.unwind.StackMemory;
import dev.footfall.internal.unwind.Unwinder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives a thread whose stack was deeper than its copy a {@link Joint}, for its next samples. */
final class DeepStacks implements AutoCloseable {
  /** x86-64 has four debug registers, and a debugger or another event may want one. */
  private static final int JOINTS_PER_THREAD = 3;

  private static final int MOST_JOINTS = 256;
  private static final int MOST_PAGES = 4096;
  private static final int SAVED_REGISTERS = 128;

  /** An attempt costs the thread an interrupt and a trap, so those that do not pay get rarer. */
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Samples are cut from a joint's end until the next is made, so rounds are short meanwhile. */
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private static final int ROUNDS_PER_AGE = 100;

  private static final class DeepThread {
    final List<Joint> joints = new ArrayList<>();
    long pause = SHORTEST_PAUSE_NANOS;
    long nextAttempt = Long.MIN_VALUE;
    long lastCut;
  }

  private final Unwinder unwinder;
  private final Memories memories;
  private final IntObjectHashMap<DeepThread> threads = new IntObjectHashMap<>();
  private final JoinedStack joined = new JoinedStack();

  private long lastJoint;
  private long lastTidying = System.nanoTime();
  private int joints;
  private int pages;

  DeepStacks(Unwinder unwinder, Memories memories) {
    this.unwinder = unwinder;
    this.memories = memories;
  }

  /** Null unless the sample's thread has a joint that holds for it. */
  @Nullable StackMemory memoryOf(Sample sample) {
    DeepThread thread = joints == 0 ? null : threads.get(sample.tid());
    return thread != null && joined.begin(thread.joints, sample.time()) ? joined : null;
  }

  /** The walk with the last {@link #memoryOf} has reached the root. */
  void wasJoined(Sample sample) {
    Joint joint = joined.passed();
    if (joint != null) {
      joint.lastUse = sample.time();
      DeepThread thread = threads.get(sample.tid());
      thread.pause = Math.max(SHORTEST_PAUSE_NANOS, thread.pause / 2);
    }
  }

  void wasCut(Sample sample, Cut cut) {
    boolean atAbsentPage = cut.number() == CutCauses.ABSENT_PAGE.number();
    if (!atAbsentPage
        && cut.number() != CutCauses.FULL_COPY.number()
        && cut.number() != CutCauses.SMALL_COPY.number()) {
      return;
    }
    DeepThread thread = threads.get(sample.tid());
    if (thread == null) {
      thread = new DeepThread();
      threads.put(sample.tid(), thread);
    }
    thread.lastCut = sample.time();
    if (sample.time() >= thread.nextAttempt) {
      if (atAbsentPage) {
        UntouchedPages.mapAbove(sample, memories);
      } else {
        attempt(thread, sample);
      }
      thread.nextAttempt = System.nanoTime() + thread.pause;
      thread.pause = Math.min(LONGEST_PAUSE_NANOS, 2 * thread.pause);
    }
  }

  private void attempt(DeepThread thread, Sample sample) {
    Survey first = new Survey(memories, Long.MAX_VALUE);
    long slot =
        reachesRoot(sample, first)
            ? first.bestSlot((int) sample.userStack().size())
            : ReturnSlots.NONE;
    if (slot == ReturnSlots.NONE) {
      return;
    }
    makeRoom(thread, slot, sample.time());
    Watchpoint watchpoint =
        joints < MOST_JOINTS && pages < MOST_PAGES ? Watchpoint.on(sample.tid(), slot) : null;
    if (watchpoint == null) {
      return;
    }
    Survey second = new Survey(memories, slot - Joint.BELOW_SLOT);
    // The frame's saved registers may lie on the page before.
    second.pages.read(slot - SAVED_REGISTERS, memories);
    if (!reachesRoot(sample, second)) {
      watchpoint.close();
      return;
    }
    thread.joints.add(new Joint(slot, watchpoint, second.pages));
    joints++;
    pages += second.pages.count();
    lastJoint = System.nanoTime();
  }

  private boolean reachesRoot(Sample sample, Survey survey) {
    return unwinder.unwind(sample, sample.time(), survey, _ -> {}) == Unwinder.End.WHOLE;
  }

  private void makeRoom(DeepThread thread, long slot, long time) {
    thread.joints.removeIf(
        joint -> (joint.slot == slot || joint.isBrokenAt(time)) && release(joint));
    if (thread.joints.size() == JOINTS_PER_THREAD) {
      thread.joints.sort(Comparator.comparingLong(joint -> joint.lastUse));
      release(thread.joints.removeFirst());
    }
  }

  private boolean release(Joint joint) {
    joint.close();
    joints--;
    pages -= joint.pages.count();
    return true;
  }

  long longestRoundNanos() {
    return lastJoint == 0
        ? Long.MAX_VALUE
        : Math.max(ROUND_NANOS, (System.nanoTime() - lastJoint) / ROUNDS_PER_AGE);
  }

  /** Takes the watchpoints from the threads that have no use for them. */
  void endRound() {
    long longAgo = System.nanoTime() - IDLE_NANOS;
    if (lastTidying > longAgo) {
      return;
    }
    lastTidying = longAgo + IDLE_NANOS;
    for (int tid : threads.keys().toArray()) {
      DeepThread thread = threads.get(tid);
      thread.joints.removeIf(joint -> joint.lastUse < longAgo && release(joint));
      if (thread.joints.isEmpty() && thread.lastCut < longAgo) {
        threads.remove(tid);
      }
    }
  }

  void forget(int tid) {
    DeepThread thread = threads.remove(tid);
    if (thread != null) {
      thread.joints.forEach(this::release);
    }
  }

  @Override
  public void close() {
    for (int tid : threads.keys().toArray()) {
      forget(tid);
    }
  }
}

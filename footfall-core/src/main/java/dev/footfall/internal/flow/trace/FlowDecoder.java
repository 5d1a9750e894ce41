package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import dev.footfall.internal.pt.Batch;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.EventDecoder;
import dev.footfall.internal.pt.EventType;
import dev.footfall.internal.pt.PacketEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one chunk onto tapes: gives each event its place in the flow, and finds the flow again
 * after a gap.
 *
 * <p>Only what the trace vouches for is reported. Instructions after the last packet may have run,
 * but so may an interrupt whose packets were lost.
 */
final class FlowDecoder {
  private static final int MOST_HELD = 64;

  private static final long UNKNOWN_MODE = -1;

  private final Trace trace;
  private final SegmentPart chunk;
  private final boolean recordsTime;
  private final EventDecoder events;
  private final Follower follower;
  private final StreamClock clock;
  private final TimeWindows windows;

  /** Events that belong after the next branch. */
  private final List<PacketEvent> held = new ArrayList<>();

  private RunCache cache;
  private Tape tape;

  /** When the flow is not being followed: whether that is because tracing is known to be off. */
  private boolean off;

  /** Where the packet that is being followed starts. */
  private long offset;

  private int bitness = Long.SIZE;
  private long mode;
  private boolean isAtSync;

  /**
   * The window of the last timestamp, until it opens. The timestamp fell among the few instructions
   * that lead to the next target, so those began just before it.
   */
  private @Nullable TimeWindow nextWindow;

  /** Whether a change of thread or mode, or a held event, is waiting for the next address. */
  private boolean unsettled = true;

  /** Instructions walked since the last packet that placed the flow, while that is the latest. */
  private long unplaced;

  private long unplacedEnd = NO_ADDRESS;

  FlowDecoder(Trace trace, SegmentPart chunk, boolean recordsTime, RunCache cache, Tape tape) {
    this.trace = trace;
    this.chunk = chunk;
    this.recordsTime = recordsTime;
    this.cache = cache;
    this.tape = tape;
    events = new EventDecoder(chunk.segment().data(), trace.config(), chunk.start());
    clock = new StreamClock(trace.timeBase(), chunk);
    follower = new Follower(trace.config(), cache, tape);
    windows = new TimeWindows(trace, chunk);
  }

  RunCache cache() {
    return cache;
  }

  /** Has {@link #fill} go on with another tape. */
  void use(Tape next) {
    tape = next;
    cache = cache.isFull() ? new RunCache(trace.image()) : cache;
    follower.use(cache, tape);
  }

  /** Decodes until the tape is full, and returns whether some of the chunk is left. */
  boolean fill() {
    boolean more = true;
    while (more && tape.hasRoom()) {
      if (events.next() == EventType.BATCH) {
        follow(events.batch());
      } else {
        offset = events.offset();
        more = handle(events.event());
      }
    }
    tape.finish(cache.runs());
    return more;
  }

  private void follow(Batch batch) {
    int first = 0;
    if (isAtSync && batch.codes[0] == Batch.TIME) {
      // This dates the PSB+ itself.
      offset = batch.offset(first++);
      setTime(batch.values[0]);
      openWindow();
    }
    isAtSync = false;
    for (int index = first; index < batch.size(); ) {
      index = unsettled || nextWindow != null ? index : follower.sprint(batch, index);
      if (index < 0) {
        index = ~index;
        offset = batch.offset(index - 1);
        loseToWalk();
      } else if (index < batch.size()) {
        offset = batch.offset(index);
        follow(batch.codes[index], batch.values[index]);
        index++;
      }
    }
  }

  private void follow(int code, long value) {
    if (code == Batch.TIME) {
      setTime(value);
    } else if (code != Batch.TARGET) {
      openWindow();
      if (!follower.outcomes(code)) {
        strayOutcomes();
      }
    } else {
      if (!follower.target(value)) {
        strayTarget(value);
      } else if (unsettled) {
        settleAfterBranch();
      }
      openWindow();
    }
  }

  private void strayOutcomes() {
    if (follower.isFollowing()) {
      loseToWalk();
    } else if (off) {
      lose(FlowGap.Kind.MISMATCH, "branch outcomes come while tracing is off");
    }
  }

  private void strayTarget(long target) {
    if (follower.isFollowing()) {
      loseToWalk();
    } else if (off) {
      lose(FlowGap.Kind.MISMATCH, "a branch target comes while tracing is off");
    }
    // A deferred target is older than outcomes that have been skipped: it is no place to resume.
    if (!follower.defersTargets()) {
      start(target);
    }
  }

  /** Returns whether the chunk goes on. */
  private boolean handle(PacketEvent event) {
    if (events.syncOffset() >= chunk.end() && event.offset() >= events.syncOffset()) {
      return finish(event);
    }
    if (!clock.hasTurn()) {
      begin(event);
    }
    isAtSync = event.type() == EventType.SYNC;
    switch (event.type()) {
      case SYNC -> sync(event);
      case RESUMED -> start(event.at());
      case ENABLED -> enable(event);
      case DISABLED -> disable(event);
      case INTERRUPT -> interrupt(event);
      case MODE -> changeMode(event);
      case TRANSACTION_ABORT -> abort(event);
      case PTWRITE, PAGING, VMCS, TRANSFER, TRIGGER -> bindToInstruction(event);
      case OVERFLOW -> {
        lose(FlowGap.Kind.OVERFLOW, event.offset(), "the processor's buffer overflowed");
        off = true;
        mode = UNKNOWN_MODE;
      }
      case ERROR -> lose(FlowGap.Kind.BAD_PACKET, event.offset(), event.detail());
      case END -> {
        end();
        return false;
      }
      default -> report(event);
    }
    return true;
  }

  private void begin(PacketEvent first) {
    clock.begin(events.clock().tsc());
    settle();
    if (chunk.isFirst() && chunk.segment().followsLoss()) {
      lose(FlowGap.Kind.LOST_DATA, 0, "trace data was lost before this");
    }
    if (first.type() != EventType.END && events.clock().isAbsolute()) {
      readClock();
      nextWindow = windows.current();
      openWindow();
    } else {
      follower.setWindow(windows.beforeFirst());
    }
  }

  /** A change of paging proves that the flow went on, so code that is missing there is a gap. */
  private void end() {
    if (!held.isEmpty()
        && held.getFirst().type() == EventType.PAGING
        && follower.isFollowing()
        && !follower.tryToReach(Goal.PAGING, 0)
        && follower.walker().failure == FlowGap.Kind.MISSING_CODE) {
      reach(Goal.PAGING, 0);
    }
    releaseHeld();
  }

  /** The next chunk's PSB+ is its own affair, but for the code that ran up to it. */
  private boolean finish(PacketEvent event) {
    if (event.type() == EventType.SYNC) {
      reachSync(event);
    }
    return event.type() == EventType.MAINTENANCE;
  }

  private void sync(PacketEvent event) {
    boolean isBelieved = reachSync(event);
    readClock();
    mode = event.payload();
    bitness = event.bitness();
    off = event.at() == NO_ADDRESS;
    if (!off && isBelieved) {
      start(event.at());
    }
  }

  /** Returns false if the PSB+ has another mode than the flow, so that one of them is damaged. */
  private boolean reachSync(PacketEvent event) {
    if (follower.isFollowing() && event.at() == NO_ADDRESS) {
      lose(FlowGap.Kind.MISMATCH, event.offset(), "tracing is off, but no packet turned it off");
    } else if (follower.isFollowing()
        && reach(Goal.ADDRESS, event.at())
        && event.bitness() != bitness) {
      lose(FlowGap.Kind.MISMATCH, event.offset(), "the mode changed, but no packet changed it");
      return false;
    }
    return true;
  }

  private void enable(PacketEvent event) {
    if (follower.isFollowing()) {
      lose(FlowGap.Kind.MISMATCH, "tracing is turned on while it is on");
    }
    takeTurn();
    tape.addMark(event);
    start(event.at());
  }

  private void disable(PacketEvent event) {
    if (off) {
      lose(FlowGap.Kind.MISMATCH, "tracing is turned off while it is off");
    } else if (event.at() == NO_ADDRESS) {
      reach(Goal.DISABLING, event.to());
    } else if (follower.isFollowing() && reach(Goal.ADDRESS, event.at()) && isAtFalseInterrupt()) {
      reach(Goal.DISABLING, event.to());
    }
    releaseHeld();
    tape.addMark(event);
    openWindow();
    follower.pause();
    off = true;
  }

  private boolean isAtFalseInterrupt() {
    DecodedBlock next = trace.config().has(Erratum.SKD022) ? follower.nextBlock() : null;
    return next != null
        && next.instructions() == 1
        && next.ending() == DecodedBlock.Ending.ENTERS_GUEST;
  }

  private void interrupt(PacketEvent event) {
    if (off) {
      lose(FlowGap.Kind.MISMATCH, "an interrupt comes while tracing is off");
    }
    report(event);
    start(event.to());
  }

  private void changeMode(PacketEvent event) {
    place(event);
    if (event.payload() != mode) {
      hold(event);
    }
    mode = event.payload();
    bitness = event.bitness();
    if (event.at() != NO_ADDRESS) {
      settle();
    }
  }

  private void abort(PacketEvent event) {
    if (trace.config().has(Erratum.BDM64)
        && follower.isFollowing()
        && event.at() != NO_ADDRESS
        && !follower.tryToReach(Goal.ADDRESS, event.at())) {
      follower.moveTo(event.at());
    }
    report(event);
  }

  /** Reports an event after the instruction that caused it. */
  private void bindToInstruction(PacketEvent event) {
    place(event);
    boolean unbound = follower.isFollowing() && event.at() == NO_ADDRESS;
    boolean waits =
        switch (event.type()) {
          case PTWRITE -> !passWithoutPlacing(Goal.PTWRITE) && unbound;
          case PAGING -> unbound && (!held.isEmpty() || !passWithoutPlacing(Goal.PAGING));
          case TRIGGER -> !passTriggerDistance(event);
          case VMCS -> unbound;
          default -> follower.isFollowing();
        };
    if (waits) {
      hold(event);
    } else {
      tape.addMark(event);
    }
  }

  private boolean passWithoutPlacing(Goal goal) {
    long before = follower.address() == unplacedEnd ? unplaced : 0;

    if (!follower.tryToReach(goal, 0)) {
      return false;
    }
    unplaced = before + cache.runs()[tape.lastRun()].instructions();
    unplacedEnd = follower.address();
    return true;
  }

  private boolean passTriggerDistance(PacketEvent event) {
    long left = event.triggerDistance() - (follower.address() == unplacedEnd ? unplaced : 0);
    unplacedEnd = NO_ADDRESS;
    return left <= 0 || !follower.isFollowing() || follower.tryToReach(Goal.COUNT, left);
  }

  private void report(PacketEvent event) {
    place(event);
    tape.addMark(event);
  }

  /** Brings the flow to an event's address, if it has one and tracing is on. */
  private void place(PacketEvent event) {
    if (event.at() != NO_ADDRESS && !off && !reach(Goal.ADDRESS, event.at())) {
      start(event.at());
    }
  }

  private boolean reach(Goal goal, long operand) {
    if (!follower.isFollowing()) {
      return false;
    }
    boolean reached = follower.reach(goal, operand);
    if (!reached) {
      loseToWalk();
    }
    return reached;
  }

  private void start(long address) {
    openWindow();
    off = false;
    settle();
    follower.moveTo(address);
  }

  private void hold(PacketEvent event) {
    held.add(event);
    unsettled = true;
    if (held.size() > MOST_HELD) {
      releaseHeld();
    }
  }

  private void releaseHeld() {
    for (PacketEvent event : held) {
      tape.addMark(event);
    }
    held.clear();
  }

  /** A thread cannot lose its CPU while it branches about in user code. */
  private void settleAfterBranch() {
    if (follower.address() < 0 || cache.runs()[tape.lastRun()].block(0).address() < 0) {
      takeTurn();
    }
    applyChanges();
  }

  /** A new thread or mode takes effect only where a packet gives an address. */
  private void settle() {
    takeTurn();
    applyChanges();
  }

  private void applyChanges() {
    releaseHeld();
    follower.setContext(clock.thread().pid(), bitness);
    unsettled = clock.isTurnOver();
  }

  private void takeTurn() {
    if (clock.isTurnOver()) {
      tape.addMark(clock.takeTurn());
      recordTime();
    }
  }

  private void readClock() {
    if (events.clock().isAbsolute()) {
      setTime(events.clock().tsc());
    }
  }

  private void setTime(long tsc) {
    clock.set(tsc);
    unsettled |= clock.isTurnOver();
    TimeWindow window = windows.after(clock.time(), offset);
    if (window != null) {
      follower.setWindow(windows.justBefore(clock.time()));
      nextWindow = window;
    }
    recordTime();
  }

  private void openWindow() {
    if (nextWindow != null) {
      follower.setWindow(nextWindow);
      nextWindow = null;
    }
  }

  private void recordTime() {
    if (recordsTime && clock.isSet()) {
      tape.addTime(clock.time());
    }
  }

  private void loseToWalk() {
    Walker walk = follower.walker();
    lose(Objects.requireNonNull(walk.failure), walk.cause);
  }

  private void lose(FlowGap.Kind kind, String cause) {
    lose(kind, offset, cause);
  }

  private void lose(FlowGap.Kind kind, long at, String cause) {
    releaseHeld();
    tape.addMark(new FlowGap(kind, chunk.segment().data(), at, cause));
    follower.lose();
    off = false;
  }
}

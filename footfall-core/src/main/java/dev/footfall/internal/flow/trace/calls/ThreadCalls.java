package dev.footfall.internal.flow.trace.calls;

import static dev.footfall.internal.flow.trace.calls.ShadowStack.ABSENT;
import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import dev.footfall.internal.flow.trace.DecodedBlock;
import dev.footfall.internal.flow.trace.Run;
import dev.footfall.internal.flow.trace.calls.ShadowStack.Frame;
import dev.footfall.internal.flow.trace.calls.Stretch.Exit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one thread's stack true. A trace has no stack pointer, so these rules stand in for it:
 *
 * <ul>
 *   <li>A return goes to the newest frame with that return address, however many lie above it.
 *   <li>A jump to another function's entry is a tail call, which takes over the top frame.
 *   <li>An indirect jump into the middle of a function that is on the stack unwinds to it: to the
 *       frame that called setjmp from there, else to the newest.
 *   <li>Where the flow turns up unannounced, it is back in a frame of that function, or else in a
 *       new frame on top, which the first return that fits nothing replaces.
 *   <li>A function that loads the stack pointer may leave for another stack: see {@link
 *       StackSwitches}.
 * </ul>
 */
final class ThreadCalls {
  private static final String PROGRAM_ENTRY = "_start";

  final ShadowStack stack;
  private final CallListener listener;
  private final StackSwitches switches;

  /** The stretch before, if its exit has yet to take effect. */
  private @Nullable Stretch previous;

  private @Nullable DecodedBlock lastBlock;
  private long expected = NO_ADDRESS;
  private boolean interrupted;

  ThreadCalls(CallListener listener, ParkedStacks parked) {
    this.listener = listener;
    stack = new ShadowStack(listener);
    switches = new StackSwitches(stack, parked);
  }

  /** Moves on to a stretch that directly follows the last. */
  void follow(Stretch next) {
    Stretch before = previous;
    if (before == null || before.exit != Exit.DIRECT || before.loadsStack || !stack.isIn(next)) {
      arrive(before, next);
    }
    previous = next;
  }

  /**
   * Follows and tells the runs that directly follow the last, up to a negative number or a run that
   * has no stretches yet, and returns its index. The listener must be up to date.
   */
  int followKnown(Run[] numbered, int[] numbers, int from) {
    Stretch before = Objects.requireNonNull(previous);
    int at = from;
    for (; numbers[at] >= 0 && numbered[numbers[at]].memo() instanceof Stretch first; at++) {
      for (Stretch next = first; next != null; next = next.next) {
        if (!arriveAsUsual(before, next)) {
          arrive(before, next);
          stack.tell();
        }
        listener.ran(next);
        before = next;
      }
    }
    previous = before;
    return at;
  }

  /** Notes where the flow would go on, for when something comes between two runs. */
  void pause(long next) {
    expected = next;
    lastBlock = previous == null ? lastBlock : previous.last;
  }

  void interrupt() {
    interrupted = true;
  }

  /** The last branch left the traced code. A call is expected back; a return ends its frame. */
  void leaveTracedCode() {
    if (previous != null && previous.exit == Exit.RETURN && stack.depth() > 0) {
      stack.cut(stack.depth() - 1);
    }
    expected = previous != null && previous.exit == Exit.CALL ? previous.last.end() : NO_ADDRESS;
    previous = null;
  }

  void lose() {
    expected = NO_ADDRESS;
    previous = null;
    interrupted = false;
  }

  /** Moves on to the first stretch after a pause. */
  void resume(Stretch next) {
    if (next.address == expected) {
      follow(next);
    } else {
      turnUp(next);
      previous = next;
    }
    interrupted = false;
  }

  private void turnUp(Stretch next) {
    if (next.atEntry && PROGRAM_ENTRY.equals(next.function.symbol())) {
      stack.cut(0);
      switches.forget();
    }
    if (!interrupted && (returnTo(next) || (!next.atEntry && unwindTo(next, stack.depth())))) {
      return;
    }
    Frame frame = stack.push(next.function, lastBlock, expected);
    if (frame != null) {
      frame.inferred = true;
      frame.suspended = previous;
    }
  }

  /** A short cut for {@link #arrive} and telling. It changes nothing if it returns false. */
  private boolean arriveAsUsual(Stretch before, Stretch next) {
    if (before.loadsStack) {
      return false;
    }
    if (before.exit == Exit.CALL) {
      return stack.call(before, next);
    }
    return before.exit == Exit.RETURN ? stack.returnToCaller(next) : stack.isIn(next);
  }

  private void arrive(@Nullable Stretch before, Stretch next) {
    Frame top = stack.depth() == 0 ? null : stack.frame(stack.depth() - 1);
    if (top != null && before != null) {
      top.loadedStack |= before.loadsStack;
      if (top.loadedStack && arriveOnLoadedStack(before, next)) {
        return;
      }
    }
    if (before == null || before.exit == Exit.DIRECT) {
      stack.become(next.function);
    } else if (before.exit == Exit.CALL) {
      stack.push(next.function, before.last, before.last.end());
    } else if (before.exit == Exit.RETURN) {
      if (!stack.popHidden()
          && !returnTo(next)
          && !(stack.depth() == 1 && switches.returnFromOldest(next))) {
        returnAstray(next);
      }
    } else if (!stack.isIn(next) && (next.atEntry || !unwindTo(next, stack.depth()))) {
      stack.become(next.function);
    }
  }

  /** Code that switches stacks may return by a jump. */
  private boolean arriveOnLoadedStack(Stretch before, Stretch next) {
    return switch (before.exit) {
      case RETURN -> switches.leaveFor(next);
      case INDIRECT -> !stack.isIn(next) && (switches.leaveFor(next) || returnTo(next));
      case DIRECT, CALL -> false;
    };
  }

  private boolean returnTo(Stretch next) {
    int level = stack.returningTo(next.address);
    if (level == ABSENT) {
      return false;
    }
    Frame ended = stack.frame(level);
    if (ended.function.savesContext() && level > 0) {
      stack.frame(level - 1).landing = next.address;
    }
    stack.cut(level);
    arrive(ended.suspended, next);
    return true;
  }

  /**
   * A return that no call accounts for: an unwinder's, a retpoline's, or one from before the trace.
   */
  private void returnAstray(Stretch next) {
    int top = stack.depth() - 1;
    if (top >= 0 && (next.atEntry || !unwindTo(next, top))) {
      stack.cut(stack.frame(top).inferred && top > 0 ? top + 1 : top);
    }
    stack.become(next.function);
  }

  private boolean unwindTo(Stretch next, int limit) {
    int level = stack.landingFor(next, limit);
    if (level != ABSENT) {
      stack.cut(level + 1);
    }
    return level != ABSENT;
  }
}

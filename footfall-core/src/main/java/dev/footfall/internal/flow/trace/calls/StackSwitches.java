package dev.footfall.internal.flow.trace.calls;

import static dev.footfall.internal.flow.trace.calls.ShadowStack.ABSENT;

import dev.footfall.internal.flow.trace.calls.ParkedStacks.Candidate;
import dev.footfall.internal.flow.trace.calls.ShadowStack.Saved;
import java.util.ArrayList;
import java.util.List;

/**
 * Follows one thread from stack to stack, as coroutines and goroutines take it.
 *
 * <p>Several stacks may be parked at the address where the flow goes on. Then only the frames that
 * they all end with are shown, and each return from the oldest of those rules some stacks out.
 */
final class StackSwitches {
  private final ShadowStack stack;
  private final ParkedStacks parked;

  /** What the stack may be, each up to and with the oldest frame shown. Empty if it is known. */
  private List<Candidate> candidates = List.of();

  StackSwitches(ShadowStack stack, ParkedStacks parked) {
    this.stack = stack;
    this.parked = parked;
  }

  /**
   * The top frame has loaded the stack pointer, and now returns or jumps to {@code next}. Returns
   * false, and changes nothing, if the flow stays on this stack.
   */
  boolean leaveFor(Stretch next) {
    List<Candidate> others = parked.resumableAt(next.address);
    int level = stack.returningTo(next.address);
    boolean returnsAsUsual = level == stack.depth() - 1;
    if (returnsAsUsual) {
      // Unless this very function has parked others, it only frees an array of variable size.
      others = others.stream().filter(Candidate::resumesAtTop).toList();
    }
    if (others.isEmpty()) {
      if (level != ABSENT || (!next.atEntry && stack.landingFor(next, stack.depth()) != ABSENT)) {
        return false;
      }
      park();
      stack.cut(0);
      stack.become(next.function);
      return true;
    }
    // A scheduler may pick the stack that has just called it.
    park();
    takeUp(returnsAsUsual ? others : parked.resumableAt(next.address), next);
    return true;
  }

  /** The oldest frame returns to {@code next}. Returns whether a candidate explains that. */
  boolean returnFromOldest(Stretch next) {
    List<Candidate> left = new ArrayList<>();
    for (Candidate candidate : candidates) {
      if (candidate.depth() <= 1) {
        left.add(ParkedStacks.UNKNOWN);
      } else if (candidate.frames().getLast().returnAddress() == next.address) {
        left.add(candidate.withDepth(candidate.depth() - 1));
      }
    }
    candidates = List.of();
    if (!left.isEmpty()) {
      takeUp(left, next);
    }
    return !left.isEmpty();
  }

  /** The stack has been given up for another reason than a switch. */
  void forget() {
    candidates = List.of();
  }

  private void park() {
    List<Saved> shown = stack.save();
    if (candidates.isEmpty()) {
      parked.park(shown);
    }
    for (Candidate candidate : candidates) {
      List<Saved> frames = new ArrayList<>(candidate.frames());
      frames.add(
          frames.isEmpty() ? shown.getFirst() : shown.getFirst().calledAs(frames.removeLast()));
      frames.addAll(shown.subList(1, shown.size()));
      parked.park(frames);
    }
    candidates = List.of();
  }

  private void takeUp(List<Candidate> possible, Stretch next) {
    List<Saved> first = possible.getFirst().frames();
    int shared = first.size();
    boolean areAllSame = true;
    for (Candidate other : possible) {
      shared = Math.min(shared, sharedFrames(first, other.frames()));
      areAllSame &= other.depth() == first.size();
    }
    areAllSame &= shared == first.size();
    stack.restore(first.subList(first.size() - shared, first.size()), areAllSame);
    stack.become(next.function);
    if (possible.size() == 1) {
      parked.remove(possible.getFirst().stack());
    }
    candidates = new ArrayList<>();
    for (int i = 0; i < possible.size() && !areAllSame; i++) {
      candidates.add(possible.get(i).withDepth(possible.get(i).depth() - Math.max(0, shared - 1)));
    }
  }

  /** How many of the newest frames are in the same functions, at the same calls. */
  private static int sharedFrames(List<Saved> one, List<Saved> other) {
    int count = 0;
    while (count < Math.min(one.size(), other.size())) {
      long address = one.get(one.size() - 1 - count).returnAddress();
      count++;
      if (address != other.get(other.size() - count).returnAddress()) {
        break;
      }
    }
    return count;
  }
}

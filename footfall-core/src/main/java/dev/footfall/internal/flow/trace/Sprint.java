package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.flow.trace.RunTable.CALLS;
import static dev.footfall.internal.flow.trace.RunTable.EFFECT;
import static dev.footfall.internal.flow.trace.RunTable.OPERAND;
import static dev.footfall.internal.flow.trace.Walker.NO_OUTCOMES;

import dev.footfall.internal.pt.Batch;

/**
 * The decoder's inner loop: {@link Follower}'s work, for as long as each run is in its first slot.
 *
 * <p>Each lookup waits for the one before, so the loop is kept to what fits in registers, with no
 * call. How a run changes the return stack cannot be predicted, so that takes no branch.
 */
final class Sprint {
  private static final int RETURNING = Goal.RETURN_THEN_OUTCOMES.code;

  /** Where the flow is, and what is left of the last event, as a key of the table. */
  int key;

  /** Follows events from {@code from} on, and returns the first that it has not begun. */
  int run(Batch batch, int from, long[] slots, ReturnStack returns, Tape tape) {
    int[] codes = batch.codes;
    long[] values = batch.values;
    int[] stack = returns.places;
    int[] entries = tape.entries();
    int size = tape.size();
    int top = returns.top;
    int state = key;
    int index = from;
    while (ReturnStack.hasSlack(top)) {
      int wanted = state;
      int next = index;
      long operand;
      if ((state & RETURNING) != 0) {
        operand = stack[top];
      } else {
        wanted ^= codes[index] ^ NO_OUTCOMES;
        operand = values[next++];
      }
      int slot = RunTable.home(slots, wanted, operand);
      long calls = slots[slot + CALLS];
      long effect = slots[slot + EFFECT];
      long keys = slots[slot];
      if (slots[slot + OPERAND] != operand
          || RunTable.key(keys) != wanted
          || RunTable.isUnusual(effect)) {
        break;
      }
      state = RunTable.nextKey(keys);
      index = next;
      top -= RunTable.pops(effect);
      stack[top + 2] = (int) (calls >>> Integer.SIZE);
      stack[top + 1] = (int) calls;
      top += RunTable.pushes(effect);
      int run = RunTable.run(effect);
      entries[size] = run;
      size += -run >>> (Integer.SIZE - 1);
    }
    key = state;
    returns.top = top;
    tape.setSize(size);
    return index;
  }
}

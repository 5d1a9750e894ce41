package dev.footfall.internal.flow.trace;

import static dev.footfall.internal.flow.trace.RunTable.ABSENT;
import static dev.footfall.internal.flow.trace.RunTable.EFFECT;
import static dev.footfall.internal.flow.trace.RunTable.NEXT_KEY;
import static dev.footfall.internal.flow.trace.RunTable.PUSHES;
import static dev.footfall.internal.flow.trace.RunTable.SUCCESSOR;
import static dev.footfall.internal.flow.trace.Walker.NO_OUTCOMES;

import dev.footfall.internal.pt.Batch;

/**
 * The decoder's inner loop: {@link Follower}'s work, for as long as the table knows each run.
 *
 * <p>It goes from a row to its successor and only checks that guess against the packet, so the
 * processor can run ahead. How a run changes the return stack cannot be predicted, so that takes no
 * branch.
 */
final class Sprint {
  private static final int RETURNING = Goal.RETURN_THEN_OUTCOMES.code;

  /** Where the flow is, and what is left of the last event, as a key of the table. */
  int key;

  /** Follows events from {@code from} on, and returns the first that it has not begun. */
  int run(Batch batch, int from, RunTable table, ReturnStack returns, Tape tape) {
    int[] codes = batch.codes;
    long[] values = batch.values;
    int[] rows = table.rows();
    int[] stack = returns.places;
    int[] entries = tape.entries();
    int size = tape.size();
    int top = returns.top;
    int state = key;
    int latest = table.latest;
    int row = rows[latest + SUCCESSOR];
    int index = from;
    while (true) {
      int wanted = state;
      int next = index;
      long operand;
      if ((state & RETURNING) != 0) {
        operand = stack[top];
      } else {
        wanted ^= codes[index] ^ NO_OUTCOMES;
        operand = values[next++];
      }
      if (!RunTable.matches(rows, row, wanted, operand)) {
        if (wanted < 0 || (row = table.find(wanted, operand)) == ABSENT) {
          break;
        }
        rows[latest + SUCCESSOR] = row;
      }
      int second = rows[row + PUSHES + 1];
      int effect = rows[row + EFFECT];
      // One test, since a branch that was never taken costs a new compilation when it is.
      if ((effect | ReturnStack.slack(top)) < 0) {
        break;
      }
      state = rows[row + NEXT_KEY];
      index = next;
      top -= RunTable.pops(effect);
      stack[top + 2] = second;
      stack[top + 1] = rows[row + PUSHES];
      top += RunTable.pushes(effect);
      latest = row;
      row = rows[row + SUCCESSOR];
      int run = RunTable.run(effect);
      entries[size] = run;
      size += -run >>> (Integer.SIZE - 1);
    }
    key = state;
    table.latest = latest;
    returns.top = top;
    tape.setSize(size);
    return index;
  }
}

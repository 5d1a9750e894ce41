package dev.footfall.internal.analysis.report;

import java.util.Arrays;

/**
 * Collapses the recursion of one stack at a time, direct or not, as its frames come from the root.
 *
 * <p>A function that is on the path already takes the place of its latest call, unless a function
 * between the two would then be gone from the stack. So {@code a b a b a} becomes {@code a b a},
 * every function keeps its self and total cost, and every caller that is shown is a true one.
 */
final class RecursionCollapser {
  private static final int NOWHERE = -1;

  /** For each function, its last place on the path. */
  private final int[] latest;

  // For each place on the path: its function, and that function's place before it.
  private int[] functions = new int[0];
  private int[] earlier = new int[0];
  private int length;

  /** The last place at which a function came for the first time. */
  private int newest;

  RecursionCollapser(int functionCount) {
    latest = new int[functionCount];
    Arrays.fill(latest, NOWHERE);
  }

  void beginStack() {
    shortenTo(0);
  }

  /** Returns the frame's place on the path, which now ends there. */
  int call(int function) {
    if (latest[function] == NOWHERE) {
      newest = length;
    } else if (latest[function] >= newest) {
      shortenTo(latest[function]);
    }
    if (length == functions.length) {
      functions = Arrays.copyOf(functions, 2 * length + 1);
      earlier = Arrays.copyOf(earlier, functions.length);
    }
    functions[length] = function;
    earlier[length] = latest[function];
    latest[function] = length;
    return length++;
  }

  private void shortenTo(int shorter) {
    while (length > shorter) {
      length--;
      latest[functions[length]] = earlier[length];
    }
  }
}

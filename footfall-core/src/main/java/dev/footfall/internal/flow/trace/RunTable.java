package dev.footfall.internal.flow.trace;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;

/**
 * A flat table from a place, a goal and an operand to what follows from them.
 *
 * <p>Rows lie in the order in which the flow first needed them, and each names the row that came
 * after it last time. That guess is mostly right and mostly near, which spares the cache misses of
 * a hash table. A hash index finds the rest.
 *
 * <pre>
 * row:     | key | operand, low and high | successor | next key | effect | two places to push |
 * key:     | place (21 bits) | goal (3 bits) | outcomes (7 bits) |
 * effect:  | unusual (1 bit) | run number (23 bits) | pushes (7 bits) | pops (1 bit) |
 * </pre>
 *
 * <p>A {@link Sprint} leaves an unusual row, whose effect is negative, to the general path. If a
 * row pushes more than two places, its first says where they are in {@link #manyPushes}.
 */
final class RunTable {
  static final int PLACE_SHIFT = 10;
  static final int OUTCOMES_MASK = 0x7f;

  /** A row whose key is {@link #NO_KEY}. */
  static final int ABSENT = 0;

  static final int SUCCESSOR = 3;
  static final int NEXT_KEY = 4;
  static final int EFFECT = 5;
  static final int PUSHES = 6;

  private static final int KEY = 0;
  private static final int OPERAND_LOW = 1;
  private static final int OPERAND_HIGH = 2;
  private static final int ROW = 8;
  private static final int PUSHES_A_ROW = ROW - PUSHES;
  private static final int RUN_SHIFT = 8;

  /** It has no leading 1 for its outcomes, and so is never looked for. */
  private static final int NO_KEY = 0;

  private static final int KEY_MIXER = 0x9e3779b9;
  private static final int OPERAND_MIXER = 0x85ebca6b;
  private static final int FIRST_CAPACITY = 1 << 12;
  private static final int INDEX_CELLS_A_ROW = 4;

  /** The row that the flow took last. */
  int latest = ABSENT;

  private int[] rows = new int[FIRST_CAPACITY * ROW];
  private int[] index = new int[FIRST_CAPACITY * INDEX_CELLS_A_ROW];
  private final IntArrayList manyPushes = new IntArrayList();
  private int end = ABSENT + ROW;

  static int key(int place, Goal goal, int outcomes) {
    return place << PLACE_SHIFT | goal.code | outcomes;
  }

  static int run(int effect) {
    return (effect & Integer.MAX_VALUE) >>> RUN_SHIFT;
  }

  static int pushes(int effect) {
    return (effect & ((1 << RUN_SHIFT) - 1)) >>> 1;
  }

  static int pops(int effect) {
    return effect & 1;
  }

  static boolean matches(int[] rows, int row, int key, long operand) {
    return rows[row + KEY] == key
        && rows[row + OPERAND_LOW] == (int) operand
        && rows[row + OPERAND_HIGH] == (int) (operand >>> Integer.SIZE);
  }

  /** Replaced by {@link #add}. */
  int[] rows() {
    return rows;
  }

  /** How many rows were ever added. */
  int size() {
    return end / ROW - 1;
  }

  /** The row of an entry, or {@link #ABSENT}. */
  int find(int key, long operand) {
    for (int cell = home(key, (int) operand); ; cell = after(cell)) {
      int row = index[cell];
      if (row == ABSENT || matches(rows, row, key, operand)) {
        return row;
      }
    }
  }

  /** Notes that the flow has taken a row, applies it to the stack, and returns the next key. */
  int take(int row, ReturnStack returns) {
    rows[latest + SUCCESSOR] = row;
    latest = row;
    if (pops(rows[row + EFFECT]) > 0) {
      returns.pop();
    }
    int count = pushes(rows[row + EFFECT]);
    int[] places = count > PUSHES_A_ROW ? manyPushes.buffer : rows;
    int first = count > PUSHES_A_ROW ? rows[row + PUSHES] : row + PUSHES;
    for (int i = 0; i < count; i++) {
      returns.push(places[first + i]);
    }
    return rows[row + NEXT_KEY];
  }

  int runAt(int row) {
    return run(rows[row + EFFECT]);
  }

  /**
   * Adds an entry that is not there, and returns its row.
   *
   * @param defers whether outcomes are left that must wait for a target
   */
  int add(int key, long operand, int nextKey, int run, boolean pops, int[] pushes, boolean defers) {
    if (end == rows.length) {
      grow();
    }
    int row = end;
    end += ROW;
    rows[row + KEY] = key;
    rows[row + OPERAND_LOW] = (int) operand;
    rows[row + OPERAND_HIGH] = (int) (operand >>> Integer.SIZE);
    rows[row + NEXT_KEY] = nextKey;
    rows[row + EFFECT] = run << RUN_SHIFT | pushes.length << 1 | (pops ? 1 : 0);
    rows[row + EFFECT] |= defers || pushes.length > PUSHES_A_ROW ? Integer.MIN_VALUE : 0;
    if (pushes.length > PUSHES_A_ROW) {
      rows[row + PUSHES] = manyPushes.size();
      manyPushes.add(pushes, 0, pushes.length);
    } else {
      System.arraycopy(pushes, 0, rows, row + PUSHES, pushes.length);
    }
    enter(row);
    return row;
  }

  /** The row stays where it is, but matches nothing. */
  void remove(int row) {
    rows[row + KEY] = NO_KEY;
  }

  private void enter(int row) {
    int cell = home(rows[row + KEY], rows[row + OPERAND_LOW]);
    while (rows[index[cell] + KEY] != NO_KEY) {
      cell = after(cell);
    }
    index[cell] = row;
  }

  private void grow() {
    rows = Arrays.copyOf(rows, 2 * rows.length);
    index = new int[2 * index.length];
    for (int row = 0; row < end; row += ROW) {
      if (rows[row + KEY] != NO_KEY) {
        enter(row);
      }
    }
  }

  /** The first cell to look in. The high bits of the hash are the good ones. */
  private int home(int key, int operand) {
    int hash = key * KEY_MIXER + operand * OPERAND_MIXER;
    return hash >>> (Integer.numberOfLeadingZeros(index.length) + 1);
  }

  private int after(int cell) {
    return (cell + 1) & (index.length - 1);
  }
}

package dev.footfall.internal.flow.trace;

/**
 * A flat hash table from a place, a goal and an operand to what follows from them.
 *
 * <pre>
 * slot:    | key, next key | operand | effect | the first two places that it pushes |
 * key:     | place (21 bits) | goal (3 bits) | outcomes (7 bits) |
 * effect:  | unusual (1 bit) | run number (31 bits) | pushes (31 bits) | pops (1 bit) |
 * </pre>
 */
final class RunTable {
  static final int PLACE_SHIFT = 10;
  static final int OUTCOMES_MASK = 0x7f;
  static final int ABSENT = -1;

  static final int OPERAND = 1;
  static final int EFFECT = 2;
  static final int CALLS = 3;

  private static final int SLOT = 4;
  private static final int CALLS_A_SLOT = 2;
  private static final long FREE = 0;

  /** Its key is 0, which has no leading 1 and so is never looked for. */
  private static final long REMOVED = 1;

  private static final int KEY_MIXER = 0x9e3779b9;
  private static final int OPERAND_MIXER = 0x85ebca6b;
  private static final int FIRST_CAPACITY = 1 << 14;

  /** At most one slot in so many is used, so that few entries are out of their first slot. */
  private static final int SPARSENESS = 3;

  private long[] slots = new long[FIRST_CAPACITY * SLOT];
  private int used;

  static int key(int place, Goal goal, int outcomes) {
    return place << PLACE_SHIFT | goal.code | outcomes;
  }

  static int key(long keys) {
    return (int) (keys >> Integer.SIZE);
  }

  static int nextKey(long keys) {
    return (int) keys;
  }

  /** Whether a {@link Sprint} must leave the run to the general path. */
  static boolean isUnusual(long effect) {
    return effect < 0;
  }

  static int run(long effect) {
    return (int) (effect >>> Integer.SIZE) & Integer.MAX_VALUE;
  }

  static int pushes(long effect) {
    return (int) effect >>> 1;
  }

  static int pops(long effect) {
    return (int) effect & 1;
  }

  /** The first slot to look in. The high bits of the hash are the good ones. */
  static int home(long[] slots, int key, long operand) {
    int hash = key * KEY_MIXER + (int) operand * OPERAND_MIXER;
    return (hash >>> (Integer.numberOfLeadingZeros(slots.length) + 1)) & -SLOT;
  }

  /** Replaced by {@link #add}. */
  long[] slots() {
    return slots;
  }

  /** The slot of an entry, or {@link #ABSENT}. It moves to its first slot, where busy ones stay. */
  int find(int key, long operand) {
    int home = home(slots, key, operand);
    for (int slot = home; slots[slot] != FREE; slot = after(slot)) {
      if (key(slots[slot]) == key && slots[slot + OPERAND] == operand) {
        swap(slot, home);
        return home;
      }
    }
    return ABSENT;
  }

  /**
   * Adds an entry that is not there, and returns its slot. Other slots may move.
   *
   * @param defers whether outcomes are left that must wait for a target
   */
  int add(int key, long operand, int nextKey, int run, boolean pops, int[] pushes, boolean defers) {
    if (SPARSENESS * SLOT * (used + 1) > slots.length) {
      grow();
    }
    int slot = claim(key, operand);
    slots[slot] = pair(key, nextKey);
    slots[slot + OPERAND] = operand;
    slots[slot + EFFECT] = pair(run, pushes.length << 1 | (pops ? 1 : 0));
    slots[slot + EFFECT] |= defers || pushes.length > CALLS_A_SLOT ? Long.MIN_VALUE : 0;
    slots[slot + CALLS] =
        pair(pushes.length > 1 ? pushes[1] : 0, pushes.length > 0 ? pushes[0] : 0);
    return slot;
  }

  void remove(int slot) {
    slots[slot] = REMOVED;
  }

  private int claim(int key, long operand) {
    int slot = home(slots, key, operand);
    while (key(slots[slot]) != 0) {
      slot = after(slot);
    }
    used += slots[slot] == FREE ? 1 : 0;
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    used = 0;
    for (int slot = 0; slot < old.length; slot += SLOT) {
      if (key(old[slot]) != 0) {
        System.arraycopy(old, slot, slots, claim(key(old[slot]), old[slot + OPERAND]), SLOT);
      }
    }
  }

  private void swap(int first, int second) {
    for (int i = 0; i < SLOT; i++) {
      long held = slots[first + i];
      slots[first + i] = slots[second + i];
      slots[second + i] = held;
    }
  }

  private int after(int slot) {
    return (slot + SLOT) & (slots.length - SLOT);
  }

  private static long pair(int high, int low) {
    return (long) high << Integer.SIZE | low;
  }
}

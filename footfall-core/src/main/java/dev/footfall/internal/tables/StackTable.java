package dev.footfall.internal.tables;

import java.util.Arrays;

/** Interns sequences of ints, and numbers them in the order they first came. Not thread-safe. */
public final class StackTable {
  private int[] elements = new int[1024];
  private int[] starts = new int[65];

  private long[] slots = new long[128]; // a stack's hash and its number plus one, or 0
  private int size;
  private int greatestLength;

  public int size() {
    return size;
  }

  public int length(int stack) {
    return starts[stack + 1] - starts[stack];
  }

  public int element(int stack, int index) {
    return elements[starts[stack] + index];
  }

  public int greatestLength() {
    return greatestLength;
  }

  /** Copies a stack to the start of {@code target}, and returns its length. */
  public int copy(int stack, int[] target) {
    int length = length(stack);
    System.arraycopy(elements, starts[stack], target, 0, length);
    return length;
  }

  /** The number of the stack in the first {@code length} elements of {@code stack}. */
  public int intern(int[] stack, int length) {
    int hash = hash(stack, length);
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      if (entry == 0) {
        slots[slot] = (long) hash << 32 | (size + 1L);
        return append(stack, length);
      }
      if ((int) (entry >>> 32) == hash && isEqual((int) entry - 1, stack, length)) {
        return (int) entry - 1;
      }
    }
  }

  /** Stacks are short, and {@link Arrays#equals} takes longer to set out than this to finish. */
  private boolean isEqual(int number, int[] stack, int length) {
    int[] all = elements;
    int start = starts[number];
    if (starts[number + 1] - start != length) {
      return false;
    }
    int difference = 0;
    for (int i = 0; i < length; i++) {
      difference |= all[start + i] ^ stack[i];
    }
    return difference == 0;
  }

  private int append(int[] stack, int length) {
    int start = starts[size];
    if (start + length > elements.length) {
      elements = Arrays.copyOf(elements, Math.addExact(start + length, start / 2));
    }
    System.arraycopy(stack, 0, elements, start, length);
    greatestLength = Math.max(greatestLength, length);
    starts[++size] = start + length;
    if (2 * size == slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    long[] old = slots;
    starts = Arrays.copyOf(starts, 2 * size + 1);
    slots = new long[4 * size];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }

  private static int hash(int[] stack, int length) {
    long hash = length;
    for (int i = 0; i < length; i++) {
      hash = (hash + stack[i]) * 0x9e3779b97f4a7c15L;
    }
    return (int) (hash >>> 32);
  }
}

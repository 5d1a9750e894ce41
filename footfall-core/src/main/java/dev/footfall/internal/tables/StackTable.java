package dev.footfall.internal.tables;

import java.util.Arrays;

/** Interns sequences of ints, and numbers them in the order they first came. Not thread-safe. */
public final class StackTable {
  private int[] elements = new int[1024];
  private int[] starts = new int[65];
  private int[] hashes = new int[64];
  private int[] slots = new int[128]; // a stack's number plus one, or 0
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
      int found = slots[slot] - 1;
      if (found < 0) {
        slots[slot] = size + 1;
        return append(stack, length, hash);
      }
      if (hashes[found] == hash
          && Arrays.equals(elements, starts[found], starts[found + 1], stack, 0, length)) {
        return found;
      }
    }
  }

  private int append(int[] stack, int length, int hash) {
    int start = starts[size];
    if (start + length > elements.length) {
      elements = Arrays.copyOf(elements, Math.addExact(start + length, start / 2));
    }
    System.arraycopy(stack, 0, elements, start, length);
    hashes[size] = hash;
    greatestLength = Math.max(greatestLength, length);
    starts[++size] = start + length;
    if (size == hashes.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    hashes = Arrays.copyOf(hashes, 2 * size);
    starts = Arrays.copyOf(starts, 2 * size + 1);
    slots = new int[4 * size];
    for (int stack = 0; stack < size; stack++) {
      int slot = hashes[stack] & (slots.length - 1);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = stack + 1;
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

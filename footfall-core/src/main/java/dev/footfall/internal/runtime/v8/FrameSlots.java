package dev.footfall.internal.runtime.v8;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import dev.footfall.internal.dwarf.cfi.Expression;
import org.jspecify.annotations.Nullable;

/** The frame that is being named, as the sample's copy of the stack has it. A flyweight. */
final class FrameSlots {
  private final V8Layout layout;
  private Expression.@Nullable Machine stack;
  private long sp;
  private long fp;
  private long marker;
  private long closure;

  /** Counts the rounds in which samples come. All of one round's were taken before it began. */
  long round;

  /** When the sample was taken. */
  long time;

  FrameSlots(V8Layout layout) {
    this.layout = layout;
  }

  void moveTo(Expression.Machine newStack, long newSp, long newFp) {
    stack = newStack;
    sp = newSp;
    fp = newFp;
    marker = at(layout.markerSlot);
    closure = Heap.isPointer(marker) ? at(layout.functionSlot) : UNKNOWN;
  }

  /** The code has no frame at the moment. In a prologue, a register holds the closure. */
  void moveToNoFrame(long register) {
    fp = UNKNOWN;
    marker = UNKNOWN;
    closure = register;
  }

  /** The kind of a frame that is no function's, or else a pointer. */
  long marker() {
    return marker;
  }

  /** The function object that was called, or {@code UNKNOWN}. It may be young, and soon move. */
  long closure() {
    return closure;
  }

  /**
   * What is in the closure's place on the running thread's stack. If the function has not returned
   * since the sample, that is where the collector has moved it to.
   */
  long closureNow(Heap heap) {
    return fp == UNKNOWN ? UNKNOWN : heap.fieldOrZero(Heap.tagged(fp), layout.functionSlot);
  }

  /**
   * Where an interpreted frame's bytecode is now, if the thread is still in the sampled call: with
   * the same caller, arguments' count and offset, and its callee in the same place. Otherwise 0.
   */
  long bytecodeNow(Heap heap) {
    long record = Heap.tagged(fp);
    int argumentCount = layout.functionSlot - Heap.WORD;
    for (int slot : new int[] {0, Heap.WORD, argumentCount, layout.bytecodeOffsetSlot}) {
      if (heap.fieldOrZero(record, slot) != at(slot)) {
        return 0;
      }
    }
    boolean hasCallee = heap.fieldOrZero(Heap.tagged(sp), -2 * Heap.WORD) == fp;
    return hasCallee && Heap.isSmallInteger(at(layout.bytecodeOffsetSlot))
        ? heap.fieldOrZero(record, layout.bytecodeSlot)
        : 0;
  }

  /** What lies below the stack pointer is left over from earlier calls. */
  long at(int offset) {
    return stack == null || fp == UNKNOWN || fp + offset < sp ? UNKNOWN : stack.load(fp + offset);
  }
}

package dev.footfall.internal.capture.stacks;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.unwind.StackFrame;

/** Tells where each step of a walk took its return address from. */
final class ReturnSlots {
  static final long NONE = 0;

  /** Above these bits, a return address may be signed. */
  private static final long ADDRESS_BITS = (1L << 48) - 1;

  /** Of this step: an address and its word, in turn. */
  private final LongArrayList loads = new LongArrayList();

  void clear() {
    loads.elementsCount = 0;
  }

  long loaded(long address, long word) {
    loads.add(address, word);
    return word;
  }

  /** Ends the step that led to a frame. {@link #NONE} if no call wrote the address. */
  long slotOf(StackFrame caller) {
    long slot = NONE;
    for (int i = 0; i < loads.size() && !caller.isInterrupted(); i += 2) {
      slot = (loads.get(i + 1) & ADDRESS_BITS) == caller.pc() ? loads.get(i) : slot;
    }
    clear();
    return slot;
  }
}

package dev.footfall.internal.capture.stacks;

import static dev.footfall.internal.unwind.StackFrame.UNKNOWN;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.StackMemory;

/**
 * A sample's stack, completed with what its process has there now. That proves nothing about the
 * sample. It finds a place for a {@link Joint}, and the pages that later walks will need.
 */
final class Survey implements StackMemory {
  /** A joint this far below the copy's end is still in reach when the stack has grown. */
  private static final int MARGIN = 16 << 10;

  final StackPages pages = new StackPages();

  private final Memories memories;
  private final long freshFrom;
  private final ReturnSlots slots = new ReturnSlots();

  /** The slots that a sample like this one can return through, innermost first. */
  private final LongArrayList reachable = new LongArrayList();

  /** The lowest address beyond the copy that the walk has needed. */
  private long firstBeyond = Long.MAX_VALUE;

  private int stepsBeyond;

  /** From {@code freshFrom} up, the process is read even where the copy has the word. */
  Survey(Memories memories, long freshFrom) {
    this.memories = memories;
    this.freshFrom = freshFrom;
  }

  @Override
  public long load(long address, long copied) {
    if (copied == UNKNOWN) {
      firstBeyond = Math.min(firstBeyond, address);
    }
    boolean isFresh = copied == UNKNOWN || address >= freshFrom;
    return slots.loaded(address, isFresh ? pages.read(address, memories) : copied);
  }

  @Override
  public void reached(StackFrame caller) {
    long slot = slots.slotOf(caller);
    if (caller.isInterrupted() && stepsBeyond <= 1 && !reachable.isEmpty()) {
      reachable.removeLast(); // The kernel wrote a signal handler's return address.
    }
    if (slot != ReturnSlots.NONE && stepsBeyond == 0 && firstBeyond >= slot - Joint.BELOW_SLOT) {
      reachable.add(slot);
    }
    stepsBeyond += firstBeyond == Long.MAX_VALUE ? 0 : 1;
  }

  /** An outer call lasts longer, and an inner one is reached from deeper stacks. */
  long bestSlot(int copySize) {
    if (reachable.isEmpty()) {
      return ReturnSlots.NONE;
    }
    int chosen = reachable.size() - 1;
    long limit = reachable.get(0) + copySize - Math.min(MARGIN, copySize / 4);
    // The slot of a large frame is reached from wherever that frame is.
    while (chosen > 0 && reachable.get(chosen - 1) > limit) {
      chosen--;
    }
    return reachable.get(chosen);
  }
}

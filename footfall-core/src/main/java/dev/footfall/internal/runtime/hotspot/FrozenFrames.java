package dev.footfall.internal.runtime.hotspot;

import java.util.List;

/**
 * The frames that a mounted virtual thread had in the heap at one moment, and what the stack of its
 * carrier held just after that.
 *
 * <pre>
 *   the carrier's frames       AROUND_ENTRY bytes of these are in {@code stack}
 *   the entry                  the frame of Continuation.enterSpecial
 *   the oldest thawed frame    returns to a barrier, which thaws the first frame of the chunks
 *   younger frames             AROUND_ENTRY bytes below the entry are in {@code stack} too
 * </pre>
 *
 * @param from a time before anything was read
 * @param until a time after that
 * @param entryPc where the entry's frame goes on when the virtual thread leaves it
 * @param chunks the innermost first
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
public record FrozenFrames(
    long from, long until, long entry, long entryPc, long[] stack, List<Chunk> chunks) {
  public static final int AROUND_ENTRY = 1024;

  /**
   * The frames of one {@code StackChunk}, laid out as on a stack.
   *
   * @param words from {@link #FIRST_FRAME} words below the first frame up
   * @param end the index at which the frames end
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Chunk(long[] words, int end) {
    /** Below a frame are its frame pointer, and the address at which it goes on. */
    public static final int FIRST_FRAME = 2;
  }

  /** The word of {@link #stack} at an address within {@link #AROUND_ENTRY} of the entry. */
  public long stackWordAt(long address) {
    return stack[(int) (address - entry + AROUND_ENTRY) / Long.BYTES];
  }

  /** While a virtual thread stays mounted, this only shrinks. */
  public int wordCount() {
    int count = 0;
    for (Chunk chunk : chunks) {
      count += chunk.end;
    }
    return count;
  }
}

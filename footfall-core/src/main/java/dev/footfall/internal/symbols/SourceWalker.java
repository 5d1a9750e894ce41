package dev.footfall.internal.symbols;

import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.FrameWalker;
import dev.footfall.internal.model.SourceFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives what {@link Binary#frames} does to a reader that goes through one symbol's code once and in
 * order, and looks only where they can change. Not thread-safe.
 */
public final class SourceWalker {
  private final Binary binary;
  private final long bias;
  private final @Nullable Symbol symbol;
  private final @Nullable FrameWalker debugInfo;
  private List<SourceFrame> frames = List.of();

  /** The link-time addresses that have those frames. */
  private long from;

  private long until;

  /**
   * Starts at a link-time address.
   *
   * @param bias what the reader's addresses are greater by
   */
  public SourceWalker(Binary binary, long start, long bias) {
    this.binary = binary;
    this.bias = bias;
    symbol = binary.functionAt(start);
    Dwarf dwarf = binary.functionTable() == null ? binary.dwarf() : null;
    debugInfo = dwarf == null ? null : dwarf.walkFramesOnce();
  }

  /** It is the same list as before if the frames are sure to be the same. */
  public List<SourceFrame> moveTo(long address) {
    long linked = address - bias;
    if (Long.compareUnsigned(linked - from, until - from) >= 0) {
      from = linked;
      boolean isInSymbol = symbol != null && symbol.contains(linked);
      if (debugInfo != null) {
        frames =
            Binary.framesOf(
                debugInfo.moveTo(linked), isInSymbol ? symbol : binary.functionAt(linked));
        until = debugInfo.sameUntil();
      } else {
        frames = binary.frames(linked);
        until =
            symbol != null && isInSymbol && binary.functionTable() == null
                ? symbol.end()
                : linked + 1;
      }
    }
    return frames;
  }
}

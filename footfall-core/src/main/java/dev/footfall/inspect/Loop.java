package dev.footfall.inspect;

import java.util.List;

/**
 * Blocks that can all reach one another.
 *
 * @param header the address of the block at which it is entered; the first, if there are several
 * @param blocks the addresses of its blocks in ascending order, those of inner loops included
 * @param depth 1 for a loop that lies in no other
 */
public record Loop(long header, List<Long> blocks, int depth) {
  /** Copies the list. */
  public Loop {
    blocks = List.copyOf(blocks);
  }
}

package dev.footfall.internal.model.code;

import java.util.List;

/**
 * Blocks that can all reach one another.
 *
 * @param header the block at which it is entered; the first of them if there are several
 * @param blocks the addresses of its blocks in ascending order, those of inner loops included
 * @param depth 1 for a loop that lies in no other
 */
public record Loop(long header, List<Long> blocks, int depth) {}

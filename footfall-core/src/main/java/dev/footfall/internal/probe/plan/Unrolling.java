package dev.footfall.internal.probe.plan;

import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Loop;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Warns of code that may have been duplicated. Only GCC marks the copies of a statement in an
 * unrolled loop; from other compilers they look like the pieces of one copy.
 */
final class Unrolling {
  private Unrolling() {}

  /**
   * Warns if several pieces lie in a loop.
   *
   * @param isOwn whether an instruction belongs to what is probed, as all of its own loops do
   */
  static void warnIfLikely(
      ProbedCode code, String what, Collection<Long> pieces, LongPredicate isOwn) {
    ControlFlowGraph graph = pieces.size() < 2 ? null : code.graphAround(pieces.iterator().next());
    if (graph == null) {
      return;
    }
    long inLoops = 0;
    for (Loop loop : graph.loops()) {
      List<Block> blocks =
          graph.blocks().stream()
              .filter(block -> Collections.binarySearch(loop.blocks(), block.address()) >= 0)
              .toList();
      if (loop.depth() == 1 && !blocks.stream().allMatch(block -> isOwn.test(block.last()))) {
        inLoops +=
            pieces.stream()
                .filter(piece ->
                    blocks.stream()
                        .anyMatch(block -> piece >= block.address() && piece < block.end()))
                .count();
      }
    }
    if (inLoops > 1) {
      code.warn(
          what
              + ": has several pieces in a loop; if that was unrolled, only one copy is counted (-fno-unroll-loops prevents it)");
    }
  }
}

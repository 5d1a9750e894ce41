package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Edge;
import java.util.List;

/** The blocks of a graph by number, with the edges of each in both directions. */
final class BlockIndex {
  final List<Block> blocks;
  final int[][] successors;
  final int[][] predecessors;

  BlockIndex(List<Block> blocks) {
    this.blocks = blocks;
    int count = blocks.size();
    LongIntHashMap numbers = new LongIntHashMap(count);
    for (int i = 0; i < count; i++) {
      numbers.put(blocks.get(i).address(), i);
    }
    successors = new int[count][];
    int[] incoming = new int[count];
    for (int i = 0; i < count; i++) {
      List<Edge> edges = blocks.get(i).edges();
      successors[i] = new int[edges.size()];
      for (int e = 0; e < edges.size(); e++) {
        successors[i][e] = numbers.get(edges.get(e).target());
        incoming[successors[i][e]]++;
      }
    }
    predecessors = new int[count][];
    for (int i = 0; i < count; i++) {
      predecessors[i] = new int[incoming[i]];
    }
    for (int i = 0; i < count; i++) {
      for (int successor : successors[i]) {
        predecessors[successor][--incoming[successor]] = i;
      }
    }
  }
}

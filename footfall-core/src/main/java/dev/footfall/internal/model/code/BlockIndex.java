package dev.footfall.internal.model.code;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.List;

/** The blocks of a graph by number, with the edges of each in both directions. */
public final class BlockIndex {
  public final List<Block> blocks;

  /** For each block, where each of its edges leads. */
  public final int[][] successors;

  /** For each block, where each edge to it starts, the last block first. */
  public final int[][] predecessors;

  public BlockIndex(List<Block> blocks) {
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

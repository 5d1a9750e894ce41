package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.model.code.BlockIndex;
import dev.footfall.internal.model.code.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds loops as strongly connected components, and inner loops as those that remain once the edges
 * to a loop's entries are cut. Unlike dominators, that also works for a loop with several entries.
 */
final class LoopFinder {
  private static final int MAX_DEPTH = 64;
  private static final int UNSEEN = 0;
  private static final int PLACED = Integer.MAX_VALUE;

  private final BlockIndex graph;
  private final List<Loop> loops = new ArrayList<>();
  private final boolean[] isHeader;
  private final boolean[] inLoop;

  // Tarjan's algorithm, with a stack of its own in place of recursion.
  private final int[] order;
  private final int[] lowest;
  private final int[] nextEdge;
  private final IntArrayList path = new IntArrayList();
  private final IntArrayList open = new IntArrayList();
  private int seen;

  private LoopFinder(BlockIndex graph) {
    this.graph = graph;
    int count = graph.blocks.size();
    isHeader = new boolean[count];
    inLoop = new boolean[count];
    order = new int[count];
    lowest = new int[count];
    nextEdge = new int[count];
  }

  static List<Loop> find(BlockIndex graph) {
    int[] all = new int[graph.blocks.size()];
    for (int i = 0; i < all.length; i++) {
      all[i] = i;
    }
    LoopFinder finder = new LoopFinder(graph);
    finder.search(all, 1);
    return finder.loops;
  }

  private void search(int[] region, int depth) {
    for (int[] members : cyclesIn(region)) {
      List<Long> addresses = new ArrayList<>(members.length);
      for (int block : members) {
        addresses.add(graph.blocks.get(block).address());
      }
      addresses.sort(Long::compareUnsigned);
      loops.add(new Loop(graph.blocks.get(markHeaders(members)).address(), addresses, depth));
      if (depth < MAX_DEPTH) {
        search(members, depth + 1);
      }
    }
  }

  /** Marks the blocks at which a loop is entered, and returns the first. */
  private int markHeaders(int[] members) {
    for (int block : members) {
      inLoop[block] = true;
    }
    int first = -1;
    for (int block : members) {
      isHeader[block] = block == 0;
      for (int predecessor : graph.predecessors[block]) {
        isHeader[block] |= !inLoop[predecessor];
      }
      first = first < 0 && isHeader[block] ? block : first;
    }
    for (int block : members) {
      inLoop[block] = false;
    }
    first = first < 0 ? members[0] : first;
    isHeader[first] = true;
    return first;
  }

  /** Blocks outside the region are still placed from an earlier search, and so are ignored. */
  private List<int[]> cyclesIn(int[] region) {
    for (int block : region) {
      order[block] = isHeader[block] ? PLACED : UNSEEN;
      nextEdge[block] = 0;
    }
    seen = 0;
    List<int[]> cycles = new ArrayList<>();
    for (int root : region) {
      if (order[root] == UNSEEN) {
        enter(root);
        while (!path.isEmpty()) {
          step(path.get(path.size() - 1), cycles);
        }
      }
    }
    cycles.sort((a, b) -> Integer.compare(a[0], b[0]));
    return cycles;
  }

  private void enter(int block) {
    order[block] = ++seen;
    lowest[block] = seen;
    path.add(block);
    open.add(block);
  }

  private void step(int block, List<int[]> cycles) {
    if (nextEdge[block] < graph.successors[block].length) {
      int successor = graph.successors[block][nextEdge[block]++];
      if (order[successor] == UNSEEN) {
        enter(successor);
      } else {
        lowest[block] = Math.min(lowest[block], order[successor]);
      }
      return;
    }
    path.removeLast();
    if (lowest[block] == order[block]) {
      close(block, cycles);
    } else {
      int parent = path.get(path.size() - 1);
      lowest[parent] = Math.min(lowest[parent], lowest[block]);
    }
  }

  private void close(int root, List<int[]> cycles) {
    int start = open.lastIndexOf(root);
    for (int i = start; i < open.size(); i++) {
      order[open.get(i)] = PLACED;
    }
    if (open.size() - start > 1 || leadsToItself(root)) {
      int[] members = Arrays.copyOfRange(open.buffer, start, open.size());
      Arrays.sort(members);
      cycles.add(members);
    }
    open.removeRange(start, open.size());
  }

  private boolean leadsToItself(int block) {
    for (int successor : graph.successors[block]) {
      if (successor == block) {
        return true;
      }
    }
    return false;
  }
}

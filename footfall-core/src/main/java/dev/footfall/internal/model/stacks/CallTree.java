package dev.footfall.internal.model.stacks;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.tables.Interner;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A profile's stacks joined at their roots, under one node for each command. Frames with equal
 * labels are one node. Node 0 is the root, and has no label.
 */
public final class CallTree<L> {
  private final Interner<L> labels = new Interner<>();
  private final LongIntHashMap nodeByParentAndLabel = new LongIntHashMap();
  private final IntArrayList labelOfNode = IntArrayList.from(-1);
  private final IntArrayList parentOfNode = IntArrayList.from(-1);
  private final LongArrayList self = LongArrayList.from(0);
  private final long[] total;
  private final int[] nodeOfStack;

  /** How the nodes of a tree are told apart. */
  public interface Labeller<L> {
    L ofThread(ThreadLabel thread);

    L ofFrame(CodeFile file, Frame frame);
  }

  /** What a walk does at a node. The root's children have depth 0. */
  @FunctionalInterface
  public interface Visitor<E extends Exception> {
    /** Returns whether to go on to the node's children. */
    boolean visit(int node, int depth) throws E;
  }

  public CallTree(StackProfile profile, Labeller<L> labeller) {
    int[][] labelsOfLocation = label(profile.locations(), labeller::ofFrame, labels);
    int[] nodeOfThread = new int[profile.threads().size()];
    for (int i = 0; i < nodeOfThread.length; i++) {
      nodeOfThread[i] = child(0, labels.intern(labeller.ofThread(profile.threads().get(i))));
    }
    nodeOfStack = new int[profile.stackCount()];
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      add(profile, stack, nodeOfThread[profile.thread(stack)], labelsOfLocation);
    }
    total = self.toArray();
    for (int node = total.length - 1; node > 0; node--) {
      total[parentOfNode.get(node)] += total[node];
    }
  }

  /** The numbers of each location's labels, innermost first. */
  static <L> int[][] label(
      List<Location> locations, BiFunction<CodeFile, Frame, L> labeller, Interner<L> labels) {
    int[][] numbers = new int[locations.size()][];
    for (int i = 0; i < numbers.length; i++) {
      Location location = locations.get(i);
      numbers[i] = new int[location.frames().size()];
      for (int level = 0; level < numbers[i].length; level++) {
        numbers[i][level] =
            labels.intern(labeller.apply(location.file(), location.frames().get(level)));
      }
    }
    return numbers;
  }

  public int size() {
    return total.length;
  }

  /** The node of a stack's leaf. */
  public int nodeOf(int stack) {
    return nodeOfStack[stack];
  }

  public List<L> labels() {
    return labels.values();
  }

  /** A node's place in {@link #labels}. */
  public int label(int node) {
    return labelOfNode.get(node);
  }

  public long self(int node) {
    return self.get(node);
  }

  public long total(int node) {
    return total[node];
  }

  /**
   * Visits parents before children, and siblings in the order of their labels, or heaviest first
   * and then in that order.
   */
  public <E extends Exception> void walk(
      Comparator<L> order, boolean heaviestFirst, Visitor<E> visitor) throws E {
    int[] firstChild = new int[total.length];
    int[] nextSibling = new int[total.length];
    int[] sorted = heaviestFirst ? byWeight(byLabel(order)) : byLabel(order);
    for (int i = sorted.length - 1; i >= 0; i--) {
      int parent = parentOfNode.get(sorted[i]);
      nextSibling[sorted[i]] = firstChild[parent];
      firstChild[parent] = sorted[i];
    }
    int depth = 0;
    for (int node = firstChild[0]; node != 0; ) {
      if (visitor.visit(node, depth) && firstChild[node] != 0) {
        node = firstChild[node];
        depth++;
        continue;
      }
      for (; node != 0 && nextSibling[node] == 0; depth--) {
        node = parentOfNode.get(node);
      }
      node = nextSibling[node];
    }
  }

  private void add(StackProfile profile, int stack, int threadNode, int[][] labelsOfLocation) {
    int node = threadNode;
    for (int level = profile.depth(stack) - 1; level >= 0; level--) {
      int[] inlineChain = labelsOfLocation[profile.location(stack, level)];
      for (int i = inlineChain.length - 1; i >= 0; i--) {
        node = child(node, inlineChain[i]);
      }
    }
    self.buffer[node] += profile.weight(stack);
    nodeOfStack[stack] = node;
  }

  private int child(int parent, int label) {
    long key = (long) parent << 32 | label;
    int node = nodeByParentAndLabel.get(key);
    if (node == 0) {
      node = self.size();
      nodeByParentAndLabel.put(key, node);
      labelOfNode.add(label);
      parentOfNode.add(parent);
      self.add(0);
    }
    return node;
  }

  /** All nodes but the root. */
  private int[] byLabel(Comparator<L> order) {
    List<L> all = labels();
    Integer[] ranked = new Integer[all.size()];
    Arrays.setAll(ranked, i -> i);
    Arrays.sort(ranked, (a, b) -> order.compare(all.get(a), all.get(b)));
    int[] next = new int[all.size()];
    for (int node = 1; node < total.length; node++) {
      next[label(node)]++;
    }
    int start = 0;
    for (int label : ranked) {
      int count = next[label];
      next[label] = start;
      start += count;
    }
    int[] nodes = new int[total.length - 1];
    for (int node = 1; node < total.length; node++) {
      nodes[next[label(node)]++] = node;
    }
    return nodes;
  }

  private int[] byWeight(int[] nodes) {
    return Arrays.stream(nodes)
        .boxed()
        .sorted((a, b) -> Long.compare(total[b], total[a]))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}

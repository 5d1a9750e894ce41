package dev.footfall.internal.image;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the piece at an address and a time, in logarithmic time however often the address was
 * reused.
 *
 * <p>It is a segment tree over the intervals between the pieces' edges. A node lists pieces that
 * cover all its addresses. Those cannot overlap in time, so the list is sorted and searched by
 * time.
 */
final class IndexedLayer implements Layer {
  private final Piece[] pieces;
  private final long[]
      edges; // sorted, with the sign flipped so that signed order is unsigned order
  private final int leaves;
  private final int[] firstOfNode;
  private final int[] pieceIndices;

  IndexedLayer(List<Piece> oldestFirst) {
    pieces = oldestFirst.toArray(new Piece[0]);
    edges = edgesOf(pieces);
    leaves = edges.length;
    firstOfNode = new int[2 * leaves + 1];
    int[] low = new int[pieces.length];
    int[] high = new int[pieces.length];
    for (int i = 0; i < pieces.length; i++) {
      low[i] = Arrays.binarySearch(edges, flip(pieces[i].start()));
      long end = flip(pieces[i].end());
      high[i] = edges[low[i] + 1] == end ? low[i] + 1 : Arrays.binarySearch(edges, end);
      visitNodes(low[i] + leaves, high[i] + leaves, null, i);
    }
    for (int node = 1; node < firstOfNode.length; node++) {
      firstOfNode[node] += firstOfNode[node - 1];
    }
    pieceIndices = new int[firstOfNode[2 * leaves]];
    for (int i = pieces.length - 1; i >= 0; i--) {
      visitNodes(low[i] + leaves, high[i] + leaves, pieceIndices, i);
    }
  }

  @Override
  public @Nullable Mapping find(long time, long address, Bounds bounds) {
    int found = Arrays.binarySearch(edges, flip(address));
    int leaf = found >= 0 ? found : -found - 2;
    long gapFrom = Long.MIN_VALUE;
    long gapUntil = Long.MAX_VALUE;
    for (int node = leaf < 0 ? 0 : leaf + leaves; node > 0; node >>= 1) {
      int next = firstAfter(node, time);
      if (next > firstOfNode[node]) {
        Piece piece = pieces[pieceIndices[next - 1]];
        if (time < piece.until()) {
          bounds.narrowAddresses(piece.start(), piece.end());
          bounds.narrowTimes(piece.from(), piece.until());
          return piece.mapping();
        }
        gapFrom = Math.max(gapFrom, piece.until());
      }
      if (next < firstOfNode[node + 1]) {
        gapUntil = Math.min(gapUntil, pieces[pieceIndices[next]].from());
      }
    }
    bounds.narrowAddresses(
        leaf < 0 ? 0 : flip(edges[leaf]), leaf + 1 < leaves ? flip(edges[leaf + 1]) : -1L);
    bounds.narrowTimes(gapFrom, gapUntil);
    return null;
  }

  private int firstAfter(int node, long time) {
    int low = firstOfNode[node];
    int high = firstOfNode[node + 1];
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (pieces[pieceIndices[middle]].from() <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Counts the piece in each of its nodes or, given the lists, files it there from the back. */
  private void visitNodes(int low, int high, int @Nullable [] lists, int index) {
    for (; low < high; low >>= 1, high >>= 1) {
      if ((low & 1) == 1) {
        visit(low++, lists, index);
      }
      if ((high & 1) == 1) {
        visit(--high, lists, index);
      }
    }
  }

  private void visit(int node, int @Nullable [] lists, int index) {
    if (lists == null) {
      firstOfNode[node]++;
    } else {
      lists[--firstOfNode[node]] = index;
    }
  }

  private static long[] edgesOf(Piece[] pieces) {
    long[] edges = new long[2 * pieces.length];
    for (int i = 0; i < pieces.length; i++) {
      edges[2 * i] = flip(pieces[i].start());
      edges[2 * i + 1] = flip(pieces[i].end());
    }
    Arrays.sort(edges);
    int distinct = 0;
    for (long edge : edges) {
      if (distinct == 0 || edge != edges[distinct - 1]) {
        edges[distinct++] = edge;
      }
    }
    return Arrays.copyOf(edges, distinct);
  }

  private static long flip(long address) {
    return address ^ Long.MIN_VALUE;
  }
}

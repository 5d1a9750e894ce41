package dev.footfall.internal.image;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Replays mappings in time order, and cuts them into pieces that never overlap.
 *
 * <pre>
 * time  ^   AAAA BBBB AAAA      B hides the middle of A from then on,
 *       |   AAAAAAAAAAAAAA      so A has three pieces.
 *       +-----------------&gt; address
 * </pre>
 */
final class LayerBuilder {
  /** In the order they began. One that was hidden as it began stays, with no duration. */
  private final List<Piece> pieces = new ArrayList<>();

  /** For the start of each visible piece, its place in {@link #pieces}. */
  private final TreeMap<Long, Integer> live = new TreeMap<>(Long::compareUnsigned);

  void add(long time, Mapping mapping) {
    if (mapping.start() != mapping.end()) {
      hide(time, mapping.start(), mapping.end(), _ -> true, true);
      open(mapping, mapping.start(), mapping.end(), time);
    }
  }

  /** Ends what is visible of the chosen mappings in {@code [start, end)}. */
  void hide(long time, long start, long end, Predicate<Mapping> chosen) {
    hide(time, start, end, chosen, false);
  }

  Layer build() {
    List<Piece> seen = new ArrayList<>(pieces);
    seen.removeIf(piece -> piece.from() == piece.until());
    return new Layer(seen);
  }

  /**
   * If a piece is about to be opened at {@code start}, the entry there is left for it to replace.
   */
  private void hide(long time, long start, long end, Predicate<Mapping> chosen, boolean replacing) {
    for (long below = end; Long.compareUnsigned(below, start) > 0; ) {
      Map.Entry<Long, Integer> entry = live.lowerEntry(below);
      if (entry == null || Long.compareUnsigned(pieces.get(entry.getValue()).end(), start) <= 0) {
        return;
      }
      below = entry.getKey();
      if (chosen.test(pieces.get(entry.getValue()).mapping())) {
        if (!replacing || below != start) {
          live.remove(entry.getKey());
        }
        cut(entry.getValue(), time, start, end);
      }
    }
  }

  private void cut(int index, long time, long start, long end) {
    Piece piece = pieces.get(index);
    pieces.set(index, new Piece(piece.mapping(), piece.start(), piece.end(), piece.from(), time));
    if (Long.compareUnsigned(piece.start(), start) < 0) {
      open(piece.mapping(), piece.start(), start, time);
    }
    if (Long.compareUnsigned(end, piece.end()) < 0) {
      open(piece.mapping(), end, piece.end(), time);
    }
  }

  private void open(Mapping mapping, long start, long end, long time) {
    live.put(start, pieces.size());
    pieces.add(new Piece(mapping, start, end, time, Long.MAX_VALUE));
  }
}

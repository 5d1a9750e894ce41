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
  private final TreeMap<Long, Piece> live = new TreeMap<>(Long::compareUnsigned);
  private final List<Piece> ended = new ArrayList<>();

  void add(long time, Mapping mapping) {
    if (mapping.start() != mapping.end()) {
      hide(time, mapping.start(), mapping.end(), _ -> true);
      open(mapping, mapping.start(), mapping.end(), time);
    }
  }

  /** Ends what is visible of the chosen mappings in {@code [start, end)}. */
  void hide(long time, long start, long end, Predicate<Mapping> chosen) {
    Map.Entry<Long, Piece> entry = start == end ? null : live.lowerEntry(end);
    while (entry != null && Long.compareUnsigned(entry.getValue().end(), start) > 0) {
      Piece piece = entry.getValue();
      if (chosen.test(piece.mapping())) {
        cut(piece, time, start, end);
      }
      entry = live.lowerEntry(piece.start());
    }
  }

  Layer build() {
    List<Piece> pieces = new ArrayList<>(ended);
    pieces.addAll(live.values());
    return new Layer(pieces);
  }

  private void cut(Piece piece, long time, long start, long end) {
    live.remove(piece.start());
    if (piece.from() < time) {
      ended.add(new Piece(piece.mapping(), piece.start(), piece.end(), piece.from(), time));
    }
    if (Long.compareUnsigned(piece.start(), start) < 0) {
      open(piece.mapping(), piece.start(), start, time);
    }
    if (Long.compareUnsigned(end, piece.end()) < 0) {
      open(piece.mapping(), end, piece.end(), time);
    }
  }

  private void open(Mapping mapping, long start, long end, long time) {
    live.put(start, new Piece(mapping, start, end, time, Long.MAX_VALUE));
  }
}

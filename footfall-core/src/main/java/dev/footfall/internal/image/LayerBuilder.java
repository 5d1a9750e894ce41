package dev.footfall.internal.image;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Replays mappings in time order, and cuts them into pieces that never overlap. As a layer it shows
 * what is visible after the latest change, whatever time is asked for.
 *
 * <pre>
 * time  ^   AAAA BBBB AAAA      B hides the middle of A from then on,
 *       |   AAAAAAAAAAAAAA      so A has three pieces.
 *       +-----------------&gt; address
 * </pre>
 */
final class LayerBuilder implements Layer {
  /** In the order they began. One that was hidden as it began stays, with no duration. */
  private final List<Piece> history = new ArrayList<>();

  private final TreeMap<Long, Piece> visible = new TreeMap<>(Long::compareUnsigned);
  private final boolean keepsHistory;

  LayerBuilder() {
    keepsHistory = true;
  }

  /** One that starts with what is visible in {@code start}, and forgets whatever is hidden. */
  LayerBuilder(LayerBuilder start) {
    keepsHistory = false;
    visible.putAll(start.visible);
  }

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
    List<Piece> seen = new ArrayList<>(history);
    seen.removeIf(piece -> piece.from() == piece.until());
    return new IndexedLayer(seen);
  }

  /** A view, from which pieces may be removed. */
  Collection<Piece> visible() {
    return visible.values();
  }

  @Override
  public @Nullable Mapping find(long time, long address, Bounds bounds) {
    Map.Entry<Long, Piece> below = visible.floorEntry(address);
    if (below != null && Long.compareUnsigned(address, below.getValue().end()) < 0) {
      bounds.narrowAddresses(below.getKey(), below.getValue().end());
      return below.getValue().mapping();
    }
    Long above = visible.higherKey(address);
    bounds.narrowAddresses(below == null ? 0 : below.getValue().end(), above == null ? -1L : above);
    return null;
  }

  /**
   * If a piece is about to be opened at {@code start}, the entry there is left for it to replace.
   */
  private void hide(long time, long start, long end, Predicate<Mapping> chosen, boolean replacing) {
    for (long below = end; Long.compareUnsigned(below, start) > 0; ) {
      Map.Entry<Long, Piece> entry = visible.lowerEntry(below);
      if (entry == null || Long.compareUnsigned(entry.getValue().end(), start) <= 0) {
        return;
      }
      below = entry.getKey();
      if (chosen.test(entry.getValue().mapping())) {
        if (!replacing || below != start) {
          visible.remove(entry.getKey());
        }
        cut(entry.getValue(), time, start, end);
      }
    }
  }

  private void cut(Piece piece, long time, long start, long end) {
    if (keepsHistory) {
      piece.endAt(time);
    }
    if (Long.compareUnsigned(piece.start(), start) < 0) {
      open(piece.mapping(), piece.start(), start, time);
    }
    if (Long.compareUnsigned(end, piece.end()) < 0) {
      open(piece.mapping(), end, piece.end(), time);
    }
  }

  private void open(Mapping mapping, long start, long end, long time) {
    Piece piece = new Piece(mapping, start, end, time);
    visible.put(start, piece);
    if (keepsHistory) {
      history.add(piece);
    }
  }
}

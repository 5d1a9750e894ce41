package dev.footfall.internal.image;

import dev.footfall.internal.tables.AddressMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private final AddressMap<Piece> visible = new AddressMap<>();
  private final boolean keepsHistory;

  /** Each object's pieces that may be visible. It is made for the first {@link #unload}. */
  private @Nullable Map<CodeObject, List<Piece>> piecesByObject;

  LayerBuilder() {
    keepsHistory = true;
  }

  /** One that starts with what is visible in {@code start}, and forgets whatever is hidden. */
  LayerBuilder(LayerBuilder start) {
    keepsHistory = false;
    start.visible.forEach(piece -> visible.put(piece.start(), piece));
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

  /** As {@link #hide} for one object, at a cost that does not grow with what has overwritten it. */
  void unload(long time, Mapping code) {
    if (piecesByObject == null) {
      piecesByObject = new HashMap<>();
      visible.forEach(this::noteObject);
    }
    List<Piece> pieces = piecesByObject.remove(code.object());
    for (Piece piece : pieces == null ? List.<Piece>of() : pieces) {
      if (!piece.equals(visible.get(piece.start()))) {
        continue;
      }
      if (Long.compareUnsigned(piece.end(), code.start()) <= 0
          || Long.compareUnsigned(code.end(), piece.start()) <= 0) {
        noteObject(piece);
      } else {
        visible.remove(piece.start());
        cut(piece, time, code.start(), code.end());
      }
    }
  }

  Layer build() {
    List<Piece> seen = new ArrayList<>(history);
    seen.removeIf(piece -> piece.from() == piece.until());
    return new IndexedLayer(seen);
  }

  /** Pieces may be removed from it. */
  AddressMap<Piece> visible() {
    return visible;
  }

  @Override
  public @Nullable Mapping find(long time, long address, Bounds bounds) {
    Piece below = visible.atOrBelow(address);
    if (below != null && Long.compareUnsigned(address, below.end()) < 0) {
      bounds.narrowAddresses(below.start(), below.end());
      return below.mapping();
    }
    Piece above = visible.above(address);
    bounds.narrowAddresses(below == null ? 0 : below.end(), above == null ? -1L : above.start());
    return null;
  }

  /**
   * If a piece is about to be opened at {@code start}, the entry there is left for it to replace.
   */
  private void hide(long time, long start, long end, Predicate<Mapping> chosen, boolean replacing) {
    for (long below = end; Long.compareUnsigned(below, start) > 0; ) {
      Piece piece = visible.atOrBelow(below - 1);
      if (piece == null || Long.compareUnsigned(piece.end(), start) <= 0) {
        return;
      }
      below = piece.start();
      if (chosen.test(piece.mapping())) {
        if (!replacing || below != start) {
          visible.remove(piece.start());
        }
        cut(piece, time, start, end);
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
    noteObject(piece);
  }

  private void noteObject(Piece piece) {
    if (piecesByObject != null) {
      piecesByObject.computeIfAbsent(piece.mapping().object(), _ -> new ArrayList<>(1)).add(piece);
    }
  }
}

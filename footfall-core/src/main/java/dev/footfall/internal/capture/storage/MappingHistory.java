package dev.footfall.internal.capture.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The records that still say something of one address space. */
final class MappingHistory<R> {
  private record Piece<R>(long end, R record) {}

  /** Those that no later mapping outdates, such as the fork that made it. */
  private final List<R> lasting = new ArrayList<>();

  /** By start. A child shares its parent's until either changes, since most soon exec. */
  private TreeMap<Long, Piece<R>> pieces = new TreeMap<>(Long::compareUnsigned);

  private boolean shared;

  MappingHistory<R> fork(R record) {
    MappingHistory<R> child = new MappingHistory<>();
    child.lasting.addAll(lasting);
    child.lasting.add(record);
    child.pieces = pieces;
    child.shared = true;
    shared = true;
    return child;
  }

  boolean hasMappings() {
    return !pieces.isEmpty();
  }

  void keep(R record) {
    lasting.add(record);
  }

  void map(long start, long end, R record) {
    if (Long.compareUnsigned(start, end) >= 0) {
      keep(record); // the kernel, to a user from whom its addresses are hidden
      return;
    }
    if (shared) {
      pieces = new TreeMap<>(pieces);
      shared = false;
    }
    splitAt(start);
    splitAt(end);
    pieces.subMap(start, end).clear();
    pieces.put(start, new Piece<>(end, record));
  }

  void addRecordsTo(Set<R> records) {
    records.addAll(lasting);
    for (Piece<R> piece : pieces.values()) {
      records.add(piece.record);
    }
  }

  private void splitAt(long address) {
    Map.Entry<Long, Piece<R>> before = pieces.lowerEntry(address);
    Piece<R> piece = before == null ? null : before.getValue();
    if (before != null && piece != null && Long.compareUnsigned(piece.end, address) > 0) {
      pieces.put(before.getKey(), new Piece<>(address, piece.record));
      pieces.put(address, piece);
    }
  }
}

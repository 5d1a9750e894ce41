package dev.footfall.internal.elf;

import java.util.ArrayList;
import java.util.List;

/**
 * Converts between file offsets and link-time addresses. Each segment has its own distance between
 * the two, and with lld neighbours share a page, so only a segment's exact bytes count.
 */
final class LoadLayout {
  private record Piece(long offset, long address, long size) {}

  private final List<Piece> pieces = new ArrayList<>();

  LoadLayout(List<Segment> segments, List<Section> sections, boolean debugOnly) {
    for (Segment segment : segments) {
      if (segment.isLoad()) {
        pieces.add(
            debugOnly
                ? asLinked(segment)
                : new Piece(segment.offset(), segment.address(), segment.fileSize()));
      }
    }
    if (segments.isEmpty()) {
      for (Section section : sections) {
        if (section.isLoaded() && section.hasContent()) {
          pieces.add(new Piece(section.offset(), section.address(), section.size()));
        }
      }
    }
  }

  /**
   * A debug file loses its binary's offsets. Linkers put each segment at the first free offset that
   * is congruent to its address, so they can be worked out again.
   */
  private Piece asLinked(Segment segment) {
    long free = pieces.isEmpty() ? 0 : pieces.getLast().offset + pieces.getLast().size;
    long padding = (segment.address() - free) & (Math.max(1, segment.alignment()) - 1);
    return new Piece(free + padding, segment.address(), segment.memorySize());
  }

  long linkAddress(long fileOffset) {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      if (Long.compareUnsigned(fileOffset - piece.offset, piece.size) < 0) {
        return fileOffset - piece.offset + piece.address;
      }
    }
    return -1;
  }

  long fileOffset(long linkAddress) {
    for (Piece piece : pieces) {
      if (Long.compareUnsigned(linkAddress - piece.address, piece.size) < 0) {
        return linkAddress - piece.address + piece.offset;
      }
    }
    return -1;
  }

  /** How many bytes of the file are loaded without a break from {@code linkAddress} on. */
  long sizeFrom(long linkAddress) {
    for (Piece piece : pieces) {
      if (Long.compareUnsigned(linkAddress - piece.address, piece.size) < 0) {
        return piece.size - (linkAddress - piece.address);
      }
    }
    return 0;
  }
}

package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Cursor;
import org.jspecify.annotations.Nullable;

/** Visits the entries below one entry, parents first, and reads only those asked for. */
public final class DieWalker {
  /** It bounds the inlined frames of an address too. */
  private static final int MAX_DEPTH = 1024;

  private final Unit unit;
  private final Cursor in;
  private @Nullable Abbreviation shape;
  private long offset;
  private long valuesOffset;
  private int depth;
  private int leastDepth;

  /** Where the next entry starts, and its depth. */
  private long nextOffset;

  private int nextDepth;

  DieWalker(Unit unit, long firstChild, boolean hasChildren) {
    this.unit = unit;
    in = unit.bytes.cursor(firstChild).readingAhead();
    nextOffset = firstChild;
    nextDepth = hasChildren ? 1 : 0;
  }

  /** Moves to the next entry; false if there is none. */
  public boolean next() {
    return nextBelow(0);
  }

  /**
   * Moves to the next namespace, class, function or inlined call. The mere declaration of a
   * function with a linkage name does not count. Those and their parameters are most of C++'s
   * DWARF.
   */
  public boolean nextInOutline() {
    leastDepth = MAX_DEPTH;
    do {
      passOverPlainEntries();
      if (!next()) {
        return false;
      }
      leastDepth = Math.min(leastDepth, depth);
    } while (!shape().isInOutline);
    return true;
  }

  /** Of the entries that {@link #nextInOutline} last came by, the current one included. */
  public int leastDepth() {
    return leastDepth;
  }

  /** Several times as quick as {@link #next}, to which it leaves whatever is not simple. */
  private void passOverPlainEntries() {
    int start = in.aheadIndex(nextOffset);
    if (start < 0) {
      return;
    }
    byte[] bytes = in.ahead();
    @Nullable Abbreviation[] shapes = unit.abbreviations.known();
    int at = start;
    int level = nextDepth;
    int least = leastDepth;
    for (int limit = in.aheadLength() - 1; at < limit && level > 0 && level < MAX_DEPTH; ) {
      int code = bytes[at];
      if (code == 0) {
        level--;
        at++;
        continue;
      }
      int values = code > 0 ? at + 1 : at + 2;
      code = code > 0 ? code : (code & 0x7f) | bytes[at + 1] << 7; // negative if it is longer
      Abbreviation found = code > 0 && code < shapes.length ? shapes[code] : null;
      if (found == null || found.sizeToPassOver < 0) {
        break;
      }
      least = level < least ? level : least;
      level += found.hasChildren ? 1 : 0;
      at = values + found.sizeToPassOver;
    }
    nextOffset += at - start;
    nextDepth = level;
    leastDepth = least;
  }

  private boolean nextBelow(int floor) {
    in.seek(nextOffset);
    while (nextDepth > floor && in.hasRemaining()) {
      offset = in.position();
      long code = in.uleb128();
      if (code != 0) {
        Abbreviation found = unit.abbreviations.get(code);
        shape = found;
        depth = nextDepth;
        valuesOffset = in.position();
        found.skipAll(in);
        nextOffset = in.position();
        if (found.hasChildren && ++nextDepth > MAX_DEPTH) {
          throw in.malformed("DWARF entries nest more than " + MAX_DEPTH + " deep");
        }
        return true;
      }
      nextDepth--;
    }
    nextOffset = in.position();
    return false;
  }

  /** 1 for a child of the entry that the walk began at. */
  public int depth() {
    return depth;
  }

  public int tag() {
    return shape().tag;
  }

  /** Whether the entry has an address or ranges. */
  public boolean hasCode() {
    return shape().hasCode;
  }

  /** Where the entry is in its {@code .debug_info} section. */
  public long offset() {
    return offset;
  }

  /** The offset of the entry in this unit that this one is a nameless instance of, or -1. */
  public long localOrigin() {
    long origin = shape().localOrigin(in, valuesOffset);
    return origin < 0 ? -1 : unit.header.offset() + origin;
  }

  public Die die() {
    in.seek(valuesOffset);
    return new Die(unit, offset, shape(), in);
  }

  /** Leaves out what is below this entry. Until {@link #next}, there is no current entry. */
  public void skipChildren() {
    int floor = depth;
    if (!jumpOverChildren()) {
      while (nextBelow(floor)) {
        jumpOverChildren();
      }
    }
  }

  /** As {@link #skipChildren}, but only where the producer made that free. Tells if it did. */
  boolean jumpOverChildren() {
    Abbreviation current = shape();
    if (nextDepth == depth || current.siblingIndex < 0) {
      return nextDepth == depth;
    }
    long sibling = unit.header.offset() + current.sibling(in, valuesOffset, nextOffset);
    if (sibling < nextOffset) {
      return false;
    }
    nextOffset = sibling;
    nextDepth = depth;
    return true;
  }

  private Abbreviation shape() {
    if (shape == null) {
      throw new IllegalStateException("next() has not found an entry");
    }
    return shape;
  }
}

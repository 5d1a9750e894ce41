package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function and the calls inlined into it. Scope 0 is the function. Its code is cut at every edge
 * of a scope, and each piece knows its innermost scope. Thread-safe.
 */
final class InlineTree {
  private static final int USUAL_DEPTH = 8;

  /** A scope's function and, for an inlined one, the frame of its call. */
  private record Scope(Declaration declaration, @Nullable DwarfFrame call) {}

  private final Unit unit;
  private final LongArrayList offsets = new LongArrayList();
  private final IntArrayList parents = new IntArrayList();
  private final long[] edges;
  private final int[] innermost;

  /** Filled on demand. A race only makes an equal, immutable scope twice. */
  private final @Nullable Scope[] scopes;

  InlineTree(Die function) {
    unit = function.unit();
    offsets.add(function.offset());
    parents.add(-1);
    LongArrayList bounds = new LongArrayList();
    IntArrayList owners = new IntArrayList();
    try {
      collect(function, bounds, owners);
    } catch (FootfallException e) {
      unit.context().damaged(e);
    }
    scopes = new Scope[offsets.size()];
    int[] order = RangeIndex.ascending(bounds);
    int[] rank = new int[order.length];
    edges = new long[order.length];
    for (int i = 0; i < order.length; i++) {
      edges[i] = bounds.get(order[i]);
      rank[order[i]] = i;
    }
    innermost = paint(owners, rank);
  }

  /**
   * Gives each piece to the last range that covers it, since parents come before their children.
   * Range {@code i} has the pieces from {@code rank[2 * i]} up to {@code rank[2 * i + 1]}.
   */
  private static int[] paint(IntArrayList owners, int[] rank) {
    int[] owner = new int[rank.length];
    // For a piece that has an owner, a later one up to which all have.
    int[] ownedUntil = new int[rank.length];
    for (int i = owners.size() - 1; i >= 0; i--) {
      int end = rank[2 * i + 1];
      for (int piece = rank[2 * i], next; piece < end; piece = next) {
        if (ownedUntil[piece] == 0) {
          owner[piece] = owners.get(i);
        }
        next = Math.max(piece + 1, ownedUntil[piece]);
        ownedUntil[piece] = Math.max(end, next);
      }
    }
    return owner;
  }

  private void collect(Die function, LongArrayList bounds, IntArrayList owners) {
    IntArrayList scopeAtDepth = IntArrayList.from(0);
    for (DieWalker walker = function.walk(); walker.next(); ) {
      int scope = scopeAtDepth.get(walker.depth() - 1);
      switch (walker.tag()) {
        case Tag.INLINED_SUBROUTINE -> {
          Die call = walker.die();
          parents.add(scope);
          scope = offsets.size();
          offsets.add(call.offset());
          for (AddressRange range : call.rangesToKeep()) {
            bounds.add(range.start(), range.end());
            owners.add(scope);
          }
        }
        case Tag.SUBPROGRAM, Tag.CALL_SITE, Tag.GNU_CALL_SITE -> {
          walker.skipChildren();
          continue;
        }
        default -> {}
      }
      scopeAtDepth.elementsCount = walker.depth();
      scopeAtDepth.add(scope);
    }
  }

  boolean isOf(Unit owner, long offset) {
    return offsets.get(0) == offset && unit.equals(owner);
  }

  /** The frames at an address of this function, innermost first. */
  List<DwarfFrame> frames(long address) {
    int index = innermostAt(address);
    List<DwarfFrame> frames = new ArrayList<>(USUAL_DEPTH);
    frames.add(unit.lines().frameAt(address, scope(index).declaration));
    for (DwarfFrame call; (call = scope(index).call) != null; index = parents.get(index)) {
      frames.add(call);
    }
    return frames;
  }

  /** The entry of each of the {@link #frames}. */
  List<Die> entries(long address) {
    List<Die> entries = new ArrayList<>();
    for (int index = innermostAt(address); index >= 0; index = parents.get(index)) {
      entries.add(unit.die(offsets.get(index)));
    }
    return entries;
  }

  private int innermostAt(long address) {
    int piece = RangeIndex.floor(edges, 0, edges.length, address);
    return piece < 0 ? 0 : innermost[piece];
  }

  /** The next address at which the scope or the line may be another. */
  long sameFramesUntil(long address) {
    long rowEnd = unit.lines().rowEnd(address);
    int next = RangeIndex.floor(edges, 0, edges.length, address) + 1;
    return next < edges.length && Long.compareUnsigned(edges[next], rowEnd) < 0
        ? edges[next]
        : rowEnd;
  }

  private Scope scope(int index) {
    Scope scope = scopes[index];
    if (scope == null) {
      Die die = unit.die(offsets.get(index));
      scope =
          new Scope(
              unit.functions().declarationOf(die),
              index == 0 ? null : callOf(die, scope(parents.get(index)).declaration));
      scopes[index] = scope;
    }
    return scope;
  }

  private DwarfFrame callOf(Die call, Declaration caller) {
    return new DwarfFrame(
        caller.name(),
        caller.line(),
        unit.lines().path(call.number(Attribute.CALL_FILE, -1)),
        (int) call.number(Attribute.CALL_LINE, 0),
        (int) call.number(Attribute.CALL_COLUMN, 0),
        (int) call.number(Attribute.GNU_DISCRIMINATOR, 0));
  }
}

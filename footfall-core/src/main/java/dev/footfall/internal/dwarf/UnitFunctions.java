package dev.footfall.internal.dwarf;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds a unit's functions by address. Nearly all are at the top or in namespaces, so the first
 * scan jumps over the insides of types and functions. A miss brings a scan of everything.
 */
final class UnitFunctions {
  /** The offsets of the entries whose ranges are whole, in order and by address. */
  private record Scan(LongArrayList offsets, RangeIndex index) {}

  private final Unit unit;
  private final Lazy<Scan> outermost = new Lazy<>(() -> index(false));
  private final Lazy<Scan> everywhere = new Lazy<>(() -> index(true));
  private final Map<Long, InlineTree> trees = new ConcurrentHashMap<>();

  /** By the offset of the abstract entry that inlined calls refer to. */
  private final Map<Long, Declaration> inlinedFunctions = new ConcurrentHashMap<>();

  UnitFunctions(Unit unit) {
    this.unit = unit;
  }

  List<DwarfFrame> frames(long address) {
    InlineTree tree = treeAt(address, null, true);
    if (tree == null) {
      DwarfFrame frame = unit.lines().frameAt(address, Declaration.UNKNOWN);
      return frame.file() == null ? List.of() : List.of(frame);
    }
    return tree.frames(address);
  }

  /** The function of an entry of this unit. Its many inlined copies share one answer. */
  Declaration declarationOf(Die function) {
    long origin = function.localReference(Attribute.ABSTRACT_ORIGIN);
    if (origin < 0 || !Declaration.isAllInherited(function)) {
      return Declaration.of(function);
    }
    Declaration declaration = inlinedFunctions.get(origin);
    if (declaration == null) {
      declaration = Declaration.of(function);
      inlinedFunctions.put(origin, declaration);
    }
    return declaration;
  }

  void addAllTo(List<DwarfFunction> functions) {
    addTo(functions, everywhere.get());
  }

  /** Adds those at the addresses, and whatever else the cheapest scan that finds them finds. */
  void addThoseAt(long[] addresses, List<DwarfFunction> functions) {
    for (long address : addresses) {
      if (outermost.get().index.find(address) == RangeIndex.NONE) {
        addAllTo(functions);
        return;
      }
    }
    addTo(functions, outermost.get());
  }

  private void addTo(List<DwarfFunction> functions, Scan scan) {
    for (long offset : scan.offsets.toArray()) {
      Die function = unit.die(offset);
      String name = Declaration.of(function).name();
      if (name != null) {
        functions.add(new DwarfFunction(name, function.ranges()));
      }
    }
  }

  /**
   * @param likely a tree that the caller has at hand
   * @param keep whether to keep a new tree for later questions
   */
  @Nullable InlineTree treeAt(long address, @Nullable InlineTree likely, boolean keep) {
    long offset = outermost.get().index.find(address);
    if (offset == RangeIndex.NONE) {
      offset = everywhere.get().index.find(address);
    }
    if (offset == RangeIndex.NONE) {
      return null;
    }
    InlineTree tree = likely != null && likely.isOf(unit, offset) ? likely : trees.get(offset);
    if (tree == null) {
      tree = new InlineTree(unit.die(offset));
      if (keep) {
        trees.put(offset, tree);
      }
    }
    return tree;
  }

  private Scan index(boolean thorough) {
    RangeIndex.Builder index = new RangeIndex.Builder();
    LongArrayList offsets = new LongArrayList();
    for (Die function : scan(thorough)) {
      List<AddressRange> ranges = ranges(function);
      if (!ranges.isEmpty()) {
        offsets.add(function.offset());
      }
      for (AddressRange range : ranges) {
        index.add(range.start(), range.end(), function.offset());
      }
    }
    return new Scan(offsets, index.build());
  }

  private List<Die> scan(boolean thorough) {
    List<Die> functions = new ArrayList<>();
    try {
      for (DieWalker walker = unit.walk(); thorough ? walker.nextInOutline() : walker.next(); ) {
        int tag = walker.tag();
        if (tag == Tag.SUBPROGRAM && walker.hasCode()) {
          functions.add(walker.die());
        }
        if (!thorough && tag != Tag.NAMESPACE && tag != Tag.MODULE) {
          walker.jumpOverChildren();
        }
      }
    } catch (FootfallException e) {
      unit.context().damaged(e);
    }
    return functions;
  }

  private List<AddressRange> ranges(Die function) {
    try {
      return function.rangesToKeep();
    } catch (FootfallException e) {
      unit.context().damaged(e);
      return List.of();
    }
  }
}

package dev.footfall.internal.dwarf;

import dev.footfall.FootfallException;
import dev.footfall.internal.model.RangeIndex;
import dev.footfall.internal.parallel.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds a unit's functions by address. Nearly all are at the top or in namespaces, so the first
 * scan jumps over the insides of types and functions. A miss brings a scan of everything.
 */
final class UnitFunctions {
  private final Unit unit;
  private final Lazy<RangeIndex> outermost = new Lazy<>(() -> index(false));
  private final Lazy<RangeIndex> everywhere = new Lazy<>(() -> index(true));
  private final Map<Long, InlineTree> trees = new ConcurrentHashMap<>();

  UnitFunctions(Unit unit) {
    this.unit = unit;
  }

  List<DwarfFrame> frames(long address) {
    long offset = outermost.get().find(address);
    if (offset == RangeIndex.NONE) {
      offset = everywhere.get().find(address);
    }
    if (offset == RangeIndex.NONE) {
      DwarfFrame frame = InlineTree.leaf(unit.lines(), address, Declaration.UNKNOWN);
      return frame.file() == null ? List.of() : List.of(frame);
    }
    InlineTree tree = trees.get(offset);
    if (tree == null) {
      tree = new InlineTree(unit.die(offset));
      trees.put(offset, tree);
    }
    return tree.frames(address);
  }

  void addAllTo(List<DwarfFunction> functions) {
    for (Die function : scan(true)) {
      List<AddressRange> ranges = ranges(function);
      String name = ranges.isEmpty() ? null : Declaration.of(function).name();
      if (name != null) {
        functions.add(new DwarfFunction(name, ranges));
      }
    }
  }

  private RangeIndex index(boolean thorough) {
    RangeIndex.Builder index = new RangeIndex.Builder();
    for (Die function : scan(thorough)) {
      for (AddressRange range : ranges(function)) {
        index.add(range.start(), range.end(), function.offset());
      }
    }
    return index.build();
  }

  private List<Die> scan(boolean thorough) {
    List<Die> functions = new ArrayList<>();
    try {
      for (DieWalker walker = unit.walk(); walker.next(); ) {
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
      return function.ranges();
    } catch (FootfallException e) {
      unit.context().damaged(e);
      return List.of();
    }
  }
}

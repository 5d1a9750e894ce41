package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFunction;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions that DWARF knows. Those of one name are one function, as in a profile. */
public final class FunctionsByName {
  /**
   * A unit in which nothing ran is read only to find other functions of the same name, which is
   * given up in a binary with more units than this.
   */
  private static final int MAX_UNITS_TO_READ_ALL = 256;

  /** A function with all its code. */
  record Entry(String name, List<AddressRange> ranges) {}

  private final List<Entry> entries = new ArrayList<>();
  private final RangeIndex index;

  /** Holds at least the functions at {@code addresses}, which ascend. */
  FunctionsByName(Dwarf dwarf, long[] addresses, int threads) {
    boolean readsAll = dwarf.unitCount() <= MAX_UNITS_TO_READ_ALL;
    Map<Unit, LongArrayList> reached = readsAll ? Map.of() : unitsAt(dwarf, addresses, threads);
    List<Unit> units = readsAll ? dwarf.units() : List.copyOf(reached.keySet());
    List<List<DwarfFunction>> byUnit =
        new ArrayList<>(Collections.nCopies(units.size(), List.of()));
    Parallel.forEach(
        threads,
        units.size(),
        i -> {
          Unit unit = units.get(i);
          LongArrayList wanted = reached.get(unit);
          byUnit.set(
              i, wanted == null ? unit.definedFunctions() : unit.functionsAt(wanted.toArray()));
        });
    Map<String, Integer> numbers = new HashMap<>();
    RangeIndex.Builder ranges = new RangeIndex.Builder();
    // Backwards, so that of the functions that the linker folded into one, the first wins.
    for (List<DwarfFunction> functions : byUnit.reversed()) {
      for (DwarfFunction function : functions.reversed()) {
        int number = numbers.computeIfAbsent(function.name(), this::add);
        for (AddressRange range : function.ranges()) {
          entries.get(number).ranges.add(range);
          ranges.add(range.start(), range.end(), number);
        }
      }
    }
    index = ranges.build();
  }

  /** Reads what a table will need whichever addresses it is for. */
  public static void readAhead(@Nullable Dwarf dwarf) {
    if (dwarf != null && dwarf.unitCount() <= MAX_UNITS_TO_READ_ALL) {
      dwarf.units().forEach(Unit::definedFunctions);
    }
  }

  @Nullable Entry at(long address) {
    long number = index.find(address);
    return number == RangeIndex.NONE ? null : entries.get((int) number);
  }

  /** The function that starts at an address. The cold part of a split one is no start. */
  @Nullable String calleeAt(long address, CodeMap code, Dialect dialect) {
    Entry function = at(address);
    if (function == null) {
      return null;
    }
    for (AddressRange range : function.ranges()) {
      if (range.start() == address
          && (function.ranges().size() == 1
              || isEntry(function, code.symbolsAt(address), dialect))) {
        return dialect.canonical(function.name());
      }
    }
    return null;
  }

  private static boolean isEntry(Entry function, List<String> symbols, Dialect dialect) {
    for (String symbol : symbols) {
      if (dialect.canonical(symbol).equals(function.name())) {
        return true;
      }
    }
    return false;
  }

  private int add(String name) {
    entries.add(new Entry(name, new ArrayList<>(1)));
    return entries.size() - 1;
  }

  private static Map<Unit, LongArrayList> unitsAt(Dwarf dwarf, long[] addresses, int threads) {
    // The first look at a unit reads its abbreviations.
    Parallel.forEach(threads, addresses.length, i -> dwarf.unitAt(addresses[i]));
    Map<Unit, LongArrayList> units = new LinkedHashMap<>();
    for (long address : addresses) {
      Unit unit = dwarf.unitAt(address);
      if (unit != null) {
        units.computeIfAbsent(unit, _ -> new LongArrayList()).add(address);
      }
    }
    return units;
  }
}

package dev.footfall.internal.analysis.pgo;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.tables.RangeIndex;
import java.util.HashMap;
import java.util.Map;

/**
 * The names that BOLT gives to functions. A local one is {@code name/N}, where N numbers the
 * namesakes in the order of their addresses.
 */
final class BoltNames {
  private static final String STUB_SUFFIX = "@plt";

  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  BoltNames(Binary binary) {
    SymbolTable table = binary.fullestSymbols();
    LongArrayList addresses = new LongArrayList();
    for (int i = 0; i < table.count(); i++) {
      addresses.add(table.value(i));
    }
    Map<String, Integer> namesakes = new HashMap<>();
    for (int i : RangeIndex.ascending(addresses)) {
      if (table.isDefined(i) && isFunction(table.type(i))) {
        String name = table.name(i);
        if (table.binding(i) == SymbolTable.LOCAL) {
          name += "/" + namesakes.merge(name, 1, Integer::sum);
        }
        names.putIfAbsent(table.value(i), name);
      }
    }
  }

  /** Empty if BOLT has no name for it. */
  String of(Symbol function) {
    String name = function.name();
    return name.endsWith(STUB_SUFFIX)
        ? name.substring(0, name.length() - STUB_SUFFIX.length()) + "@PLT"
        : names.getOrDefault(function.address(), "");
  }

  private static boolean isFunction(int type) {
    return type == SymbolTable.FUNCTION || type == SymbolTable.INDIRECT_FUNCTION;
  }
}

package dev.footfall.internal.analysis.pgo.bolt;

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
 * namesakes in the order of their addresses. Once BOLT has reordered them, only its other name for
 * them still holds, {@code name/file/N}.
 */
final class BoltNames {
  private static final String STUB_SUFFIX = "@plt";
  private static final int FILE_SYMBOL = 4;

  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  BoltNames(Binary binary, boolean isReordered) {
    SymbolTable table = binary.fullestSymbols();
    LongArrayList addresses = new LongArrayList();
    for (int i = 0; i < table.count(); i++) {
      addresses.add(table.value(i));
    }
    Map<Integer, String> files = isReordered ? filesOfNamesakes(table) : Map.of();
    Map<String, Integer> namesakes = new HashMap<>();
    for (int i : RangeIndex.ascending(addresses)) {
      if (table.isDefined(i) && isFunction(table.type(i))) {
        String name = table.name(i);
        if (table.binding(i) == SymbolTable.LOCAL) {
          name += files.containsKey(i) ? "/" + files.get(i) : "";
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

  /** By symbol, the source file of each local function whose name another has too. */
  private static Map<Integer, String> filesOfNamesakes(SymbolTable table) {
    Map<String, Integer> uses = new HashMap<>();
    Map<Integer, String> files = new HashMap<>();
    String file = "";
    for (int i = 0; i < table.count(); i++) {
      if (table.type(i) == FILE_SYMBOL) {
        file = table.name(i);
      } else if (table.binding(i) == SymbolTable.LOCAL && isFunction(table.type(i))) {
        uses.merge(table.name(i), 1, Integer::sum);
        files.put(i, file);
      }
    }
    files
        .entrySet()
        .removeIf(each ->
            each.getValue().isEmpty() || uses.getOrDefault(table.name(each.getKey()), 0) < 2);
    return files;
  }

  private static boolean isFunction(int type) {
    return type == SymbolTable.FUNCTION || type == SymbolTable.INDIRECT_FUNCTION;
  }
}

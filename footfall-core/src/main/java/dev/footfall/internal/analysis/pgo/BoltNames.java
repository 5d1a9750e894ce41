package dev.footfall.internal.analysis.pgo;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.model.RangeIndex;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that BOLT gives to functions. A local one is {@code name/file/N}, or {@code name/N} if
 * its file is unknown, where N numbers the namesakes in the order of their addresses.
 */
final class BoltNames {
  private static final int FILE_SYMBOL = 4;
  private static final String LTO_FILE = "ld-temp.o";
  private static final String STUB_SUFFIX = "@plt";

  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  BoltNames(Binary binary) {
    SymbolTable table = binary.fullestSymbols();
    LongArrayList addresses = new LongArrayList();
    List<String> stems = new ArrayList<>();
    String file = "";
    for (int i = 0; i < table.count(); i++) {
      if (table.type(i) == FILE_SYMBOL && !table.name(i).equals(LTO_FILE)) {
        file = table.name(i);
      } else if (table.isDefined(i) && isFunction(table.type(i))) {
        boolean local = table.binding(i) == SymbolTable.LOCAL;
        addresses.add(table.value(i));
        stems.add(table.name(i) + (!local ? "" : file.isEmpty() ? "/" : "/" + file + "/"));
      }
    }
    Map<String, Integer> namesakes = new HashMap<>();
    for (int i : RangeIndex.ascending(addresses)) {
      String stem = stems.get(i);
      String name = stem.endsWith("/") ? stem + namesakes.merge(stem, 1, Integer::sum) : stem;
      String earlier = names.get(addresses.get(i));
      if (earlier == null || (!hasFile(earlier) && hasFile(name))) {
        names.put(addresses.get(i), name);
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

  private static boolean hasFile(String name) {
    return name.indexOf('/') != name.lastIndexOf('/');
  }
}

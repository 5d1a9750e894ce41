package dev.footfall.internal.probe.plan;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.elf.SymbolVersion;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A function symbol, with the version kept apart from its name. */
record Definition(
    String symbol, long address, @Nullable SymbolVersion version, boolean isIndirect) {
  /** The binary's index has the names. Only the tables know versions, and which is an ifunc. */
  static List<Definition> named(Predicate<String> isWanted, Binary binary) {
    Map<String, Definition> found = new LinkedHashMap<>();
    for (Symbol symbol : binary.functionsNamed(isWanted)) {
      if (!symbol.name().endsWith("@plt")) {
        of(symbol.name(), symbol.address(), null, false).addTo(found);
      }
    }
    ElfFile elf = binary.elf();
    ElfFile debug = binary.debugFile();
    for (SymbolTable table :
        List.of((debug == null ? elf : debug).symbols(), elf.dynamicSymbols())) {
      for (int i = 0; i < table.count(); i++) {
        boolean isIndirect = table.type(i) == SymbolTable.INDIRECT_FUNCTION;
        if (table.isDefined(i)
            && (isIndirect || (table.type(i) == SymbolTable.FUNCTION && table.version(i) != null))
            && isWanted.test(table.name(i))) {
          of(table.name(i), table.value(i), table.version(i), isIndirect).addTo(found);
        }
      }
    }
    return List.copyOf(found.values());
  }

  private static Definition of(
      String name, long address, @Nullable SymbolVersion version, boolean isIndirect) {
    int at = name.indexOf('@');
    if (at <= 0) {
      return new Definition(name, address, version, isIndirect);
    }
    SymbolVersion spelled =
        new SymbolVersion(name.substring(name.lastIndexOf('@') + 1), name.startsWith("@@", at));
    return new Definition(name.substring(0, at), address, spelled, isIndirect);
  }

  /** One address may have a name in several versions, and then stands once for each. */
  private void addTo(Map<String, Definition> found) {
    String bare = address + " " + symbol;
    if (version == null) {
      found.put(bare, this);
    } else {
      found.remove(bare);
      found.put(bare + "@" + version.name(), this);
    }
  }
}

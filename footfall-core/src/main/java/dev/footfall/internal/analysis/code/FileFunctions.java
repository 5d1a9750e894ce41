package dev.footfall.internal.analysis.code;

import dev.footfall.internal.demangle.Words;
import dev.footfall.internal.dwarf.cfi.Fde;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.List;

/** Lists the functions of a mapped ELF file: its symbols, and the frame entries that have none. */
final class FileFunctions {
  private FileFunctions() {}

  /** In order of address, under one name each. */
  static List<Function> in(Mapping mapping) {
    Binary binary = CodeSpace.binaryOf(mapping.object());
    return binary == null ? List.of() : of(mapping, binary, binary.functions(), true);
  }

  /**
   * In order of address, under each name that may match a query, and perhaps under others.
   *
   * @param query a name or a glob
   */
  static List<Function> like(Mapping mapping, String query) {
    Binary binary = CodeSpace.binaryOf(mapping.object());
    return binary == null
        ? List.of()
        : of(
            mapping,
            binary,
            binary.functionsNamed(new Words(query)::areIn),
            Function.mayMeanUnnamed(query));
  }

  private static List<Function> of(
      Mapping mapping, Binary binary, List<Symbol> symbols, boolean withUnnamed) {
    List<Function> functions = new ArrayList<>();
    for (Symbol symbol : symbols) {
      long offset = binary.fileOffset(symbol.address());
      if (symbol.size() != 0 && shows(mapping, offset)) {
        functions.add(
            new Function(
                symbol.name(), mapping.addressOf(offset), symbol.size(), Function.Origin.SYMBOL));
      }
    }
    for (Fde fde : withUnnamed ? binary.callFrames().all() : List.<Fde>of()) {
      long offset = binary.fileOffset(fde.start());
      if (shows(mapping, offset)
          && binary.functionAt(fde.start()) == null
          && binary.functionAt(fde.start() + fde.size() - 1) == null) {
        functions.add(Function.unnamed(fde, mapping.addressOf(offset) - fde.start()));
      }
    }
    functions.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
    return functions;
  }

  private static boolean shows(Mapping mapping, long offset) {
    return offset != -1
        && Long.compareUnsigned(offset - mapping.offset(), mapping.end() - mapping.start()) < 0;
  }
}

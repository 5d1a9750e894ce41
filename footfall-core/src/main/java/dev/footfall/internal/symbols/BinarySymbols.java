package dev.footfall.internal.symbols;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins the symbol tables of a binary, its debug file and its MiniDebugInfo, and a runtime's own
 * table. Thread-safe.
 */
final class BinarySymbols {
  private record Stubs(List<Symbol> symbols, RangeIndex index) {}

  private final ElfFile elf;
  private final @Nullable FunctionTable table;
  private final Diagnostics diagnostics;
  private final List<ElfFile> files = new ArrayList<>();
  private final List<Section> stubSections = new ArrayList<>();
  private final SymbolIndex functions;
  private @Nullable SymbolIndex data;
  private @Nullable Stubs stubs;

  BinarySymbols(
      ElfFile elf,
      @Nullable ElfFile debugFile,
      @Nullable FunctionTable table,
      Diagnostics diagnostics) {
    this.table = table;
    this.elf = elf;
    this.diagnostics = diagnostics;
    if (elf.damage() != null) {
      warn(elf.damage());
    }
    files.add(elf);
    if (debugFile != null) {
      files.add(debugFile);
    } else {
      addMiniDebugInfo();
    }
    for (Section section : elf.sections()) {
      if (PltStubs.holdsStubs(section)) {
        stubSections.add(section);
      }
    }
    functions = index(true);
  }

  private void addMiniDebugInfo() {
    try {
      ElfFile mini = elf.miniDebugInfo();
      if (mini != null) {
        files.add(mini);
      }
    } catch (FootfallException e) {
      warn(e.getMessage());
    }
  }

  private SymbolIndex index(boolean code) {
    SymbolIndex.Builder index = new SymbolIndex.Builder(code);
    for (int i = 0; i <= files.size(); i++) {
      try {
        index.add(i < files.size() ? files.get(i).symbols() : elf.dynamicSymbols());
      } catch (FootfallException e) {
        warn(e.getMessage());
      }
    }
    return index.build();
  }

  @Nullable Symbol functionAt(long address) {
    for (Section section : stubSections) {
      if (section.contains(address)) {
        Stubs plt = stubs();
        long stub = plt.index.find(address);
        if (stub != RangeIndex.NONE) {
          return plt.symbols.get((int) stub);
        }
      }
    }
    Symbol own = table == null ? null : table.functionAt(address);
    return own != null ? own : functions.at(address);
  }

  /** In order of address, with one name for each address. */
  List<Symbol> functions() {
    List<Symbol> all = functions.all();
    if (table != null) {
      addOwn(table.functions(), all, false);
    }
    return withStubs(all, stubs().symbols);
  }

  /** In order of address, with each wanted name of each address. */
  List<Symbol> aliases(Predicate<String> isWanted) {
    List<Symbol> all = functions.aliases(isWanted);
    if (table != null) {
      addOwn(named(table.functions(), isWanted), all, true);
    }
    return withStubs(all, named(stubs().symbols, isWanted));
  }

  private static List<Symbol> named(List<Symbol> symbols, Predicate<String> isWanted) {
    List<Symbol> wanted = new ArrayList<>(symbols);
    wanted.removeIf(symbol -> !isWanted.test(symbol.name()));
    return wanted;
  }

  private List<Symbol> withStubs(List<Symbol> all, List<Symbol> wantedStubs) {
    RangeIndex plt = stubs().index;
    all.removeIf(function -> plt.find(function.address()) != RangeIndex.NONE);
    all.addAll(wantedStubs);
    all.sort((a, b) -> Long.compareUnsigned(a.address(), b.address()));
    return List.copyOf(all);
  }

  /** A name in the runtime's table means the same function whether or not a binary is stripped. */
  private static void addOwn(List<Symbol> own, List<Symbol> all, boolean withAliases) {
    Set<String> names = new HashSet<>();
    LongHashSet addresses = new LongHashSet();
    for (Symbol function : own) {
      names.add(function.name());
      addresses.add(function.address());
    }
    all.removeIf(symbol ->
        addresses.contains(symbol.address()) && (!withAliases || names.contains(symbol.name())));
    all.addAll(0, own);
  }

  synchronized SymbolIndex data() {
    if (data == null) {
      data = index(false);
    }
    return data;
  }

  private synchronized Stubs stubs() {
    if (stubs == null) {
      List<Symbol> symbols = List.of();
      try {
        symbols = PltStubs.of(elf, functions);
      } catch (FootfallException e) {
        warn(e.getMessage());
      }
      RangeIndex.Builder index = new RangeIndex.Builder();
      for (int i = 0; i < symbols.size(); i++) {
        index.add(symbols.get(i).address(), symbols.get(i).end(), i);
      }
      stubs = new Stubs(symbols, index.build());
    }
    return stubs;
  }

  private void warn(@Nullable String problem) {
    diagnostics.warn(loss(problem));
  }

  static String loss(@Nullable String problem) {
    return problem + "; some of its symbols are lost: restore the file";
  }
}

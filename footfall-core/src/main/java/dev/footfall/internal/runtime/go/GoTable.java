package dev.footfall.internal.runtime.go;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.symbols.FunctionTable;
import dev.footfall.internal.symbols.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The functions of a binary of Go 1.18 or later, from {@code .gopclntab}. */
public final class GoTable implements FunctionTable {
  /** The table gives a function and its wrapper for the other calling convention one name. */
  private static final String WRAPPER = ".abiwrapper";

  /** All names together are no longer than this many times the file, though they may overlap. */
  private static final int NAMES_PER_FILE = 4;

  private final ElfFile file;
  private final PcTables tables;
  private final InlineTrees trees;
  private final Diagnostics diagnostics;
  private final Lazy<Set<String>> writtenNames = new Lazy<>(this::readWrittenNames);

  private GoTable(ElfFile file, ModuleData module, Diagnostics diagnostics) {
    this.file = file;
    this.diagnostics = diagnostics;
    tables = new PcTables(file.contentAt(module.header()), module.text(), file.bytes().size());
    trees = InlineTrees.of(file, module, tables);
    if (!trees.wereFound()) {
      diagnostics.warn(
          file.name() + ": its inlined Go functions were not found, and count as their callers");
    }
  }

  /** Null if the file is not Go's, or is of an older Go. */
  public static @Nullable GoTable of(ElfFile file, Diagnostics diagnostics) {
    try {
      ModuleData module = isGo(file) && !file.isDebugOnly() ? ModuleData.find(file) : null;
      return module == null ? null : new GoTable(file, module, diagnostics);
    } catch (FootfallException damaged) {
      tellDamage(file, diagnostics);
      return null;
    }
  }

  static boolean isGo(ElfFile file) {
    if (file.sections().isEmpty()) {
      return file.notes().stream().anyMatch(note -> note.owner().startsWith("Go"));
    }
    return file.section(".go.buildinfo") != null || file.section(".gopclntab") != null;
  }

  @Override
  public @Nullable Symbol functionAt(long address) {
    Symbol symbol =
        this.<@Nullable Symbol>unlessDamaged(
            () -> {
              GoFunction function = tables.functionBefore(address);
              return function == null ? null : symbolOf(function);
            },
            null);
    return symbol != null && symbol.contains(address) ? symbol : null;
  }

  @Override
  public List<Symbol> functions() {
    List<Symbol> symbols = new ArrayList<>();
    return unlessDamaged(
        () -> {
          all().forEach(function -> symbols.add(symbolOf(function)));
          return symbols;
        },
        symbols);
  }

  @Override
  public List<SourceFrame> frames(long address) {
    return unlessDamaged(
        () -> {
          GoFunction function = tables.functionBefore(address);
          return function == null || function.frameSizeAt(address) < 0
              ? List.of()
              : trees.frames(function, address);
        },
        List.of());
  }

  /** Null outside the functions that have frame sizes. */
  @Nullable GoSite siteAt(long address) {
    return this.<@Nullable GoSite>unlessDamaged(
        () -> {
          GoFunction function = tables.functionBefore(address);
          return function == null ? null : GoSite.of(function, address);
        },
        null);
  }

  private Symbol symbolOf(GoFunction function) {
    String name = function.name();
    boolean isWrapper = function.isGenerated() && writtenNames.get().contains(name);
    return new Symbol(isWrapper ? name + WRAPPER : name, function.entry, function.size());
  }

  private Set<String> readWrittenNames() {
    Set<String> names = new HashSet<>();
    for (GoFunction function : all()) {
      if (!function.isGenerated()) {
        names.add(function.name());
      }
    }
    return names;
  }

  private List<GoFunction> all() {
    List<GoFunction> functions = new ArrayList<>();
    long allowed = NAMES_PER_FILE * file.bytes().size();
    for (int i = 0; i < tables.count; i++) {
      functions.add(tables.function(i));
      allowed -= functions.getLast().name().length();
      if (allowed < 0) {
        throw file.bytes().malformed(0, "the names of functions overlap");
      }
    }
    return functions;
  }

  private <T extends @Nullable Object> T unlessDamaged(Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (FootfallException damaged) {
      tellDamage(file, diagnostics);
      return otherwise;
    }
  }

  private static void tellDamage(ElfFile file, Diagnostics diagnostics) {
    diagnostics.damage(
        file.name()
            + ": its table of Go functions is damaged, so some names are lost: restore the file");
  }
}

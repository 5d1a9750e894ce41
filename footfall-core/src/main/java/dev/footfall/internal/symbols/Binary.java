package dev.footfall.internal.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.DwarfFrame;
import dev.footfall.internal.dwarf.RelatedFiles;
import dev.footfall.internal.dwarf.cfi.CallFrames;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.parallel.Lazy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An ELF file with its symbols and debug information. Each part is read when it is first needed. No
 * method throws: damage costs only what it touches, and is told as a warning. Thread-safe.
 */
public final class Binary {
  private static final FunctionTable.Finder TABLES = FunctionTable.Finder.ofRuntimes();

  private final ElfFile elf;
  private final Path path;
  private final Function<ElfFile, RelatedFiles> relatedFiles;
  private final Diagnostics diagnostics;
  private final @Nullable String buildId;
  private final Lazy<@Nullable ElfFile> debugFile;
  private final Lazy<CallFrames> callFrames;
  private final Lazy<BinarySymbols> symbols;
  private final Lazy<List<Symbol>> functions;
  private final Lazy<@Nullable Dwarf> dwarf;
  private final Lazy<@Nullable FunctionTable> table;

  Binary(
      ElfFile elf,
      Path path,
      Supplier<@Nullable ElfFile> findDebugFile,
      Function<ElfFile, RelatedFiles> relatedFiles,
      Diagnostics diagnostics) {
    this.elf = elf;
    this.path = path;
    this.relatedFiles = relatedFiles;
    this.diagnostics = diagnostics;
    buildId = elf.buildId();
    debugFile = new Lazy<@Nullable ElfFile>(findDebugFile);
    callFrames = new Lazy<>(() -> new CallFrames(elf, debugFile::get, diagnostics));
    table = new Lazy<@Nullable FunctionTable>(() -> TABLES.find(elf, diagnostics));
    symbols = new Lazy<>(() -> new BinarySymbols(elf, debugFile.get(), table.get(), diagnostics));
    functions = new Lazy<>(() -> symbols.get().functions());
    dwarf =
        new Lazy<@Nullable Dwarf>(() -> {
          ElfFile holder = dwarfHolder();
          return Dwarf.isIn(holder)
              ? new Dwarf(holder, relatedFiles.apply(holder), diagnostics)
              : null;
        });
  }

  /** The file itself. If only a debug file was found, see {@link ElfFile#isDebugOnly}. */
  public ElfFile elf() {
    return elf;
  }

  /** Where the file was found. */
  public Path path() {
    return path;
  }

  /** In lower-case hexadecimal; null if the file has none. */
  public @Nullable String buildId() {
    return buildId;
  }

  /** The separate debug file, if one is needed and was found. */
  public @Nullable ElfFile debugFile() {
    return debugFile.get();
  }

  /** What {@code .eh_frame} and {@code .debug_frame} say. */
  public CallFrames callFrames() {
    return callFrames.get();
  }

  /** A runtime's own table of its functions; null if there is none. */
  public @Nullable FunctionTable functionTable() {
    return table.get();
  }

  /** The link-time address of a byte of the file, or -1 if it is not loaded. */
  public long linkAddress(long fileOffset) {
    return elf.linkAddress(fileOffset);
  }

  /** Where a link-time address lies in the file, or -1 if nowhere. */
  public long fileOffset(long linkAddress) {
    return elf.fileOffset(linkAddress);
  }

  public @Nullable Symbol functionAt(long linkAddress) {
    return symbols.get().functionAt(linkAddress);
  }

  /** Functions and PLT stubs in order of address, with one name for each address. */
  public List<Symbol> functions() {
    return functions.get();
  }

  /** As {@link #functions}, with every name of each address: for finding a function by name. */
  public List<Symbol> functionsWithAliases() {
    return functionsNamed(_ -> true);
  }

  /** Those of the {@link #functionsWithAliases} that have a wanted name. */
  public List<Symbol> functionsNamed(Predicate<String> isWanted) {
    return symbols.get().aliases(isWanted);
  }

  /** The link-time address of a symbol of any type, or -1. It searches the whole table. */
  public long addressOf(String name) {
    byte[] utf8 = name.getBytes(UTF_8);
    try {
      SymbolTable table = fullestSymbols();
      for (int i = 0; i < table.count(); i++) {
        if (table.isDefined(i) && table.isNamed(i, utf8)) {
          return table.value(i);
        }
      }
    } catch (FootfallException e) {
      diagnostics.warn(BinarySymbols.loss(e.getMessage()));
    }
    return -1;
  }

  /**
   * The file's own symbol table, else its debug file's, else its dynamic one. Unlike the rest of
   * this class, it and its entries throw if they are damaged.
   */
  public SymbolTable fullestSymbols() {
    if (elf.symbols().count() > 0) {
      return elf.symbols();
    }
    ElfFile debug = debugFile();
    return debug != null && debug.symbols().count() > 0 ? debug.symbols() : elf.dynamicSymbols();
  }

  /** Whether it or its debug file has a full symbol table, as opposed to exported symbols only. */
  public boolean hasAllSymbols() {
    ElfFile debug = debugFile();
    return hasSymbolTable(elf) || (debug != null && hasSymbolTable(debug));
  }

  static boolean hasSymbolTable(ElfFile file) {
    return file.storedSection(".symtab") != null;
  }

  /** The variable, vtable or other object that holds an address. */
  public @Nullable Symbol dataAt(long linkAddress) {
    return symbols.get().data().at(linkAddress);
  }

  /** Whether {@link #dwarf} is not null. This expands no section. */
  public boolean hasDwarf() {
    return Dwarf.isIn(dwarfHolder());
  }

  ElfFile dwarfHolder() {
    return Objects.requireNonNullElse(debugFile.get(), elf);
  }

  /** The binary's DWARF, from itself or from its debug file; null if there is none. */
  public @Nullable Dwarf dwarf() {
    return dwarf.get();
  }

  /**
   * What an address is in the source, innermost first. Empty if it has no name. The outermost name
   * is the symbol table's where there is one, so {@code f.cold} stays apart from {@code f}.
   */
  public List<SourceFrame> frames(long linkAddress) {
    FunctionTable own = table.get();
    List<SourceFrame> known = own == null ? List.of() : own.frames(linkAddress);
    if (!known.isEmpty()) {
      return known;
    }
    Dwarf debugInfo = dwarf();
    return framesOf(
        debugInfo == null ? List.of() : debugInfo.frames(linkAddress), functionAt(linkAddress));
  }

  static List<SourceFrame> framesOf(List<DwarfFrame> levels, @Nullable Symbol symbol) {
    if (levels.isEmpty()) {
      return symbol == null ? List.of() : List.of(SourceFrame.named(symbol.name()));
    }
    List<SourceFrame> frames = new ArrayList<>(levels.size());
    for (int i = 0; i < levels.size(); i++) {
      DwarfFrame level = levels.get(i);
      boolean inlined = i < levels.size() - 1;
      String name = inlined || symbol == null ? level.function() : symbol.name();
      if (name != null) {
        frames.add(
            new SourceFrame(name, level.file(), level.line(), inlined, level.declarationLine()));
      } else if (!inlined) {
        return List.of();
      }
    }
    return frames;
  }

  RelatedFiles relatedFiles(ElfFile holder) {
    return relatedFiles.apply(holder);
  }

  Diagnostics diagnostics() {
    return diagnostics;
  }
}

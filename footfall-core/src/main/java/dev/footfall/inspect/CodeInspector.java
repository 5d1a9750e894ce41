package dev.footfall.inspect;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Catalog;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.FileCatalogs;
import dev.footfall.internal.analysis.code.ProcessCatalogs;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.facade.Arguments;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Some code and the functions in it: those that are known from symbols or from a JVM, and those
 * that were {@linkplain #register registered}. Not thread-safe.
 *
 * <p>Bad input, such as an unmapped address, an unknown name, a missing permission or a process
 * that has exited, is a {@link FootfallException}.
 */
public final class CodeInspector implements AutoCloseable {
  /** The addresses at which functions may be registered. */
  private record Range(long start, long size) {
    static final Range ALL = new Range(0, -1);

    boolean holds(long address, long length) {
      return Long.compareUnsigned(address - start, size) < 0
          && Long.compareUnsigned(length, size - (address - start)) <= 0;
    }
  }

  private final Supplier<Catalog> snapshots;
  private final Range range;
  private final @Nullable ProcessCatalogs process;
  private final Lister lister;
  private final Map<Long, Function> registered = new LinkedHashMap<>();
  private Catalog catalog;
  private @Nullable Stage reading;
  private boolean limitedToFiles;
  private boolean closed;

  private CodeInspector(
      Supplier<Catalog> snapshots, Range range, @Nullable ProcessCatalogs process, Lister lister) {
    this.snapshots = snapshots;
    this.range = range;
    this.process = process;
    this.lister = lister;
    catalog = lister.context().read(snapshots);
  }

  /** For a {@link CodeReader}. The stage lasts until the inspector is closed. */
  static CodeInspector of(
      Catalog catalog,
      @Nullable ProcessCatalogs process,
      Lister lister,
      Stage reading,
      boolean limitedToFiles) {
    CodeInspector inspector = new CodeInspector(() -> catalog, Range.ALL, process, lister);
    inspector.reading = reading;
    inspector.limitedToFiles = limitedToFiles;
    return inspector;
  }

  /** Opens this process: its libraries, and the methods that its JVM has compiled. */
  public static CodeInspector ofOwnProcess() {
    return ofProcess(ProcessHandle.current().pid());
  }

  /** Opens a running process. Every lookup sees what it has loaded and compiled by then. */
  public static CodeInspector ofProcess(long pid) {
    return ofProcess(pid, List.of());
  }

  /** As {@link #ofProcess(long)}, and also looks in these directories for debug files. */
  public static CodeInspector ofProcess(long pid, List<Path> symbolDirs) {
    return open(pid, Range.ALL, symbolDirs);
  }

  /** Opens a region of this process's memory. It has no functions until they are registered. */
  public static CodeInspector ofOwnMemory(long address, long size) {
    return ofMemory(ProcessHandle.current().pid(), address, size);
  }

  /**
   * Opens a region of a running process's memory. It has no functions until they are registered.
   * Jump tables and the names of callees are also found outside it.
   */
  public static CodeInspector ofMemory(long pid, long address, long size) {
    return open(pid, new Range(address, Arguments.positive("a size", size)), List.of());
  }

  /** Opens an ELF file, at its link-time addresses, or a JIT dump. */
  public static CodeInspector ofFile(Path file) {
    return ofFile(file, List.of());
  }

  /** As {@link #ofFile(Path)}, and also looks in these directories for its debug file. */
  public static CodeInspector ofFile(Path file, List<Path> symbolDirs) {
    Lister lister = Lister.withDefaults();
    Diagnostics diagnostics = lister.context().diagnostics();
    Catalog catalog =
        lister
            .context()
            .read(() -> FileCatalogs.open(file, locator(symbolDirs, diagnostics), diagnostics));
    return new CodeInspector(() -> catalog, Range.ALL, null, lister);
  }

  /**
   * Opens a copy of some bytes. They have no functions until these are registered.
   *
   * @param address where the first byte is taken to lie
   */
  public static CodeInspector ofBytes(InstructionSet instructionSet, long address, byte[] code) {
    Isa isa =
        switch (instructionSet) {
          case X86_32 -> Isa.X86_32;
          case X86_64 -> Isa.X86_64;
          case AARCH64 -> Isa.AARCH64;
        };
    Lister lister = Lister.withDefaults();
    Catalog catalog =
        FileCatalogs.of(Bytes.of("bytes", code), address, isa, lister.context().diagnostics());
    return new CodeInspector(() -> catalog, new Range(address, code.length), null, lister);
  }

  private static CodeInspector open(long pid, Range range, List<Path> symbolDirs) {
    Lister lister = Lister.withDefaults();
    Diagnostics diagnostics = lister.context().diagnostics();
    ProcessCatalogs process =
        new ProcessCatalogs(Arguments.id(pid), locator(symbolDirs, diagnostics), diagnostics);
    try {
      if (range.equals(Range.ALL)) {
        return new CodeInspector(() -> process.snapshot(true), range, process, lister);
      }
      process.requireMapped(range.start, range.size);
      Catalog region = lister.context().read(() -> process.snapshot(false).withoutFunctions());
      return new CodeInspector(() -> region, range, process, lister);
    } catch (RuntimeException e) {
      process.close();
      throw e;
    }
  }

  /**
   * Declares a function, which hides any other at its addresses. From now on it can be looked up,
   * and branches to it bear its name.
   *
   * @throws IllegalArgumentException if the size is not positive
   * @throws FootfallException if the function does not lie wholly in this code
   */
  public CodeFunction register(String name, long address, long size) {
    requireNonNull(name);
    requireOpen();
    if (!range.holds(address, Arguments.positive("a size", size))) {
      throw new FootfallException(
          (Text.printable(name) + ": its " + Text.count(size, "byte") + " at " + Text.hex(address))
              + (" lie outside the "
                  + Long.toUnsignedString(range.size)
                  + " at "
                  + Text.hex(range.start)));
    }
    if (catalog.space().mappingAt(address) == null
        || catalog.space().mappingAt(address + size - 1) == null) {
      refresh();
    }
    catalog.requireMapped(address + size - 1);
    Function function = new Function(name, address, size, Function.Origin.SYMBOL);
    Candidate candidate = lister.context().read(() -> catalog.define(function));
    registered.put(address, function);
    return new CodeFunction(candidate);
  }

  /** Every function: the registered ones, a JIT's from newest to oldest, and those of files. */
  public List<CodeFunction> functions() {
    return wrap(lister.context().read(refresh()::functions));
  }

  /**
   * The functions that a name stands for, the likeliest first. Of a Java method's compiled
   * versions, that is the live one with the highest tier.
   *
   * @param name a symbol, a demangled name with or without its scope and parameters, {@code
   *     pkg.Class.method} with or without its descriptor, or a glob with {@code *} and {@code ?}
   * @throws FootfallException with the nearest names, if there is none
   */
  public List<CodeFunction> find(String name) {
    Catalog current = refresh();
    try {
      return wrap(lister.context().read(() -> current.find(name)));
    } catch (FootfallException e) {
      // A JVM that was refused, or symbols that were lost, may be the real cause.
      throw warnings().isEmpty()
          ? e
          : new FootfallException(e.getMessage() + "; also, " + warnings().getFirst());
    }
  }

  /**
   * The function that holds an address.
   *
   * @throws FootfallException if none does
   */
  public CodeFunction functionAt(long address) {
    Catalog current = refresh();
    return new CodeFunction(lister.context().read(() -> current.at(address, 0)));
  }

  /** Every function, to be listed. A warning tells if there is none. */
  public FunctionMatches matchAll() {
    Catalog current = refresh();
    return new FunctionMatches(
        current.origin(),
        () -> warnIfNone(current.functions()),
        () -> warnIfNone(current.wholeFunctions()),
        lister);
  }

  /** What {@link #find} gives for a name or a {@code 0x} address, to be listed. */
  public FunctionMatches match(String name) {
    requireNonNull(name);
    Catalog current = refresh();
    return matches(lister.context().read(() -> current.find(name)));
  }

  /** Some bytes that are taken to be a function, to be listed. */
  public FunctionMatches match(long address, long size) {
    Arguments.positive("a size", size);
    Catalog current = refresh();
    return matches(List.of(lister.context().read(() -> current.at(address, size))));
  }

  /** Disassembles the first function that {@link #find} gives. */
  public Disassembly disassemble(String name) {
    return disassemble(find(name).getFirst());
  }

  /** Disassembles one of this inspector's functions, in its reader's syntax or Intel's. */
  public Disassembly disassemble(CodeFunction function) {
    return disassemble(function, lister.syntax());
  }

  /** Disassembles one of this inspector's functions. The result outlives the inspector. */
  public Disassembly disassemble(CodeFunction function, Syntax syntax) {
    requireOpen();
    Disassembler disassembler = lister.disassembler(requireNonNull(syntax));
    return lister.firstOf(List.of(function.candidate()), disassembler::list);
  }

  /** What could not be read or named so far, and the cure, one line each. */
  public List<String> warnings() {
    return lister.context().warnings();
  }

  /** Lets go of the process, if there is one. Does nothing the second time. */
  @Override
  public void close() {
    boolean wasOpen = !closed;
    closed = true;
    if (wasOpen && reading != null) {
      reading.close();
    }
    if (wasOpen && process != null) {
      process.close();
    }
  }

  private FunctionMatches matches(List<Candidate> found) {
    return new FunctionMatches(catalog.origin(), () -> found, () -> found, lister);
  }

  private List<Candidate> warnIfNone(List<Candidate> functions) {
    if (functions.isEmpty()) {
      lister
          .context()
          .diagnostics()
          .warn(
              catalog.origin()
                  + ": no function is known"
                  + (limitedToFiles ? " in those files" : ""));
    }
    return functions;
  }

  private Catalog refresh() {
    requireOpen();
    Catalog fresh = lister.context().read(snapshots);
    if (!fresh.equals(catalog)) {
      catalog = fresh;
      for (Function function : registered.values()) {
        if (fresh.space().mappingAt(function.address()) != null) {
          lister.context().run(() -> fresh.define(function));
        }
      }
    }
    return catalog;
  }

  private static List<CodeFunction> wrap(List<Candidate> candidates) {
    return candidates.stream().map(CodeFunction::new).toList();
  }

  private static BinaryLocator locator(List<Path> symbolDirs, Diagnostics diagnostics) {
    SymbolPaths paths = new SymbolPaths(null, symbolDirs);
    paths.requireDirectories();
    return new BinaryLocator(paths, diagnostics);
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the inspector is closed");
    }
  }
}

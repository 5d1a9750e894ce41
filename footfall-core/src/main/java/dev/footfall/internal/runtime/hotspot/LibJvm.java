package dev.footfall.internal.runtime.hotspot;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMaps.Region;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The symbols of the libjvm that a process has loaded, at their addresses in that process. */
final class LibJvm {
  private static final int MOST_TABLES = 16;

  /** By build id and size. JVMs come and go, and finding these takes 15 ms and 4 MB of the file. */
  private static final Map<String, Map<String, Long>> INTERNAL_BY_BUILD = new ConcurrentHashMap<>();

  private final ElfFile elf;
  private final long bias;
  private final Map<String, Long> exported;
  private final Map<Integer, Map<String, Long>> internalBySize = new ConcurrentHashMap<>();
  private @Nullable Binary binary;

  private LibJvm(ElfFile elf, Region first) {
    this.elf = elf;
    bias = first.start() - elf.linkAddress(0);
    exported = variables(elf.dynamicSymbols(), Long.BYTES);
  }

  /** Refuses a process that has no HotSpot. */
  static LibJvm of(ProcessMaps maps) {
    String process = "process " + maps.pid();
    Region first = firstRegion(maps);
    if (first == null) {
      throw new FootfallException(process + " is not a JVM: it has loaded no libjvm.so");
    }
    ElfFile elf = LiveFiles.binaryOf(LiveMapping.of(maps.pid(), first));
    if (elf == null && first.deleted()) {
      throw new FootfallException(
          process + ": its libjvm.so has been replaced on disk; run as root, or restart it");
    }
    // Where the mapped file cannot be reached, opening it by its path tells why.
    LibJvm library = new LibJvm(elf != null ? elf : ElfFile.open(maps.fileOf(first)), first);
    if (!library.exported.containsKey(VmStructs.FIELD_TABLE)) {
      throw new FootfallException(
          process
              + " runs a JVM that is not HotSpot: "
              + first.path()
              + " does not describe itself");
    }
    return library;
  }

  static boolean isLibrary(String path) {
    return path.endsWith("/libjvm.so");
  }

  static @Nullable Region firstRegion(ProcessMaps maps) {
    for (Region region : maps.regions()) {
      // A shared mapping is that of a reader of the file, such as footfall in the same JVM.
      if (isLibrary(region.path()) && region.fileOffset() == 0 && !region.isShared()) {
        return region;
      }
    }
    return null;
  }

  /** The address of a variable of eight bytes, or 0 if there is no such symbol. */
  long addressOf(String variable) {
    Long address = exported.get(variable);
    return address == null ? addressOf(variable, Long.BYTES) : address + bias;
  }

  /** The same for a variable of some size that libjvm does not export. */
  long addressOf(String variable, int size) {
    Long address = internalBySize.computeIfAbsent(size, this::internalVariables).get(variable);
    return address == null ? 0 : address + bias;
  }

  private Map<String, Long> internalVariables(int size) {
    String build = elf.buildId() == null ? null : elf.buildId() + "/" + size;
    Map<String, Long> known = build == null ? null : INTERNAL_BY_BUILD.get(build);
    if (known != null) {
      return known;
    }
    Map<String, Long> found = variables(elf.symbols(), size);
    // A stripped copy has the same id.
    if (build != null && !found.isEmpty() && INTERNAL_BY_BUILD.size() < MOST_TABLES) {
      INTERNAL_BY_BUILD.put(build, found);
    }
    return found;
  }

  /** As {@link #addressOf}, but slower, for any symbol, and also from a debug file. */
  long anySymbol(String name) {
    long address = binary().addressOf(name);
    return address < 0 ? 0 : address + bias;
  }

  Binary binary() {
    if (binary == null) {
      binary = withDebugFile(elf);
    }
    return binary;
  }

  static Binary withDebugFile(ElfFile library) {
    // With no environment, a recording never waits for a symbol server.
    return new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), new Diagnostics())
        .open(library, ForeignPaths.nearest(library.name()));
  }

  @Nullable String functionAt(long address) {
    Symbol function = binary().functionAt(address - bias);
    return function == null ? null : function.name();
  }

  /** At their link-time addresses. */
  private static Map<String, Long> variables(SymbolTable table, int size) {
    Map<String, Long> addresses = new HashMap<>();
    for (int i = 1; i < table.count(); i++) {
      // Few of the 70,000 entries have this size, and a new JVM may not last.
      if (table.size(i) == size) {
        addresses.put(table.name(i), table.value(i));
      }
    }
    return addresses;
  }
}

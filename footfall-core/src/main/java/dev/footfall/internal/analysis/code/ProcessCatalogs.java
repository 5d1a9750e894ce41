package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.flow.graph.ProcessCode;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMaps.Region;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.LiveCodeCache;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.Lookup;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Vdso;
import dev.footfall.internal.symbols.live.CopiedText;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes catalogs of a running process, which is neither stopped nor changed. Not thread-safe. */
public final class ProcessCatalogs implements AutoCloseable {
  private static final String VDSO = "[vdso]";

  private final ProcessMemory memory;
  private final String origin;
  private final BinaryLocator locator;
  private final Diagnostics diagnostics;
  private final Map<LanguageRuntime, LiveCodeCache> caches = new HashMap<>();

  /** Fails, with the cure, if the process is gone or may not be read. */
  public ProcessCatalogs(int pid, BinaryLocator locator, Diagnostics diagnostics) {
    memory = ProcessMemory.open(pid);
    origin = "process " + pid;
    this.locator = locator;
    this.diagnostics = diagnostics;
  }

  /**
   * What the process has loaded and compiled now. It can be used until this is closed.
   *
   * @param withGenerated whether to read the code that the process's runtime has generated
   */
  public Catalog snapshot(boolean withGenerated) {
    ProcessMaps maps = ProcessMaps.read(memory.pid());
    List<Mapping> mappings = mappingsOf(maps);
    List<Mapping> files = mappings.stream().filter(Mapping::executable).toList();
    List<LiveCodeCache.Entry> entries = withGenerated ? generatedCode(maps) : List.of();
    entries.forEach(entry -> mappings.add(entry.mapping()));
    CodeSpace space = CodeSpace.of(mappings, isaOf(files), diagnostics);
    List<Candidate> generated = new ArrayList<>();
    entries.forEach(entry -> addFunctions(entry, space, generated));
    return new Catalog(origin, space, generated, files);
  }

  /** Fails unless all of a range is mapped. */
  public void requireMapped(long address, long size) {
    ProcessMaps maps = ProcessMaps.read(memory.pid());
    for (long next = address; Long.compareUnsigned(next - address, size) < 0; ) {
      Region region = maps.find(next);
      if (region == null) {
        throw memory.unmapped(next);
      }
      next = region.end();
    }
  }

  @Override
  public void close() {
    caches.values().forEach(LiveCodeCache::close);
    memory.close();
  }

  private List<Mapping> mappingsOf(ProcessMaps maps) {
    Map<String, MappedFile> files = new HashMap<>();
    for (Region region : maps.regions()) {
      boolean isFile = region.isFile() && !AnonymousMemory.isNamedBy(region.path());
      if (region.isExecutable() && (isFile || region.path().equals(VDSO))) {
        files.computeIfAbsent(keyOf(region), _ -> fileOf(LiveMapping.of(maps.pid(), region)));
      }
    }
    List<Mapping> mappings = new ArrayList<>();
    for (Region region : maps.regions()) {
      CodeObject file = files.get(keyOf(region));
      CodeObject object = file != null ? file : new AnonymousMemory(region.path());
      long offset = file != null ? region.fileOffset() : region.start();
      Mapping mapping =
          new Mapping(
              region.start(), region.end(), object, offset, region.isExecutable() && file != null);
      mappings.add(
          ProcessCode.over(mapping, region.path().isEmpty() ? origin : region.path(), memory));
    }
    addCopiedText(maps, files, mappings);
    return mappings;
  }

  /** Text that was moved to huge pages lies over the memory that holds it. */
  private void addCopiedText(ProcessMaps maps, Map<String, MappedFile> files, List<Mapping> all) {
    try (CopiedText text = new CopiedText(maps)) {
      for (Region region : maps.regions()) {
        if (!region.isExecutable() || (region.isFile() && !region.deleted())) {
          continue;
        }
        for (CopiedText.Copy copy : text.within(region.start(), region.end())) {
          LiveMapping binary = copy.binary();
          MappedFile file =
              files.computeIfAbsent(binary.inode() + binary.path(), _ -> fileOf(binary));
          Mapping mapping = Mapping.of(copy.start(), copy.size(), file, copy.fileOffset(), true);
          all.add(ProcessCode.over(mapping, binary.path(), memory));
        }
      }
    }
  }

  private static String keyOf(Region region) {
    return region.inode() + region.path();
  }

  private MappedFile fileOf(LiveMapping mapping) {
    return new MappedFile(mapping.path(), null, () -> find(mapping));
  }

  private Lookup find(LiveMapping mapping) {
    String path = mapping.path();
    try {
      ElfFile elf = path.equals(VDSO) ? Vdso.of(memory.pid()) : open(mapping);
      return elf == null
          ? new Lookup.Missing(path + ": cannot be opened, and is no ELF file in memory", false)
          : new Lookup.Found(locator.open(elf, ForeignPaths.nearest(elf.name())));
    } catch (FootfallException e) {
      return new Lookup.Missing(String.valueOf(e.getMessage()), true);
    }
  }

  private @Nullable ElfFile open(LiveMapping mapping) {
    ElfFile elf = LiveFiles.binaryOf(mapping);
    if (elf != null && elf.sections().isEmpty() && elf.name().endsWith(RecordedFile.DELETED)) {
      diagnostics.warn(
          (origin + ": " + mapping.path() + " has been deleted or replaced, so only the functions")
              + " that it exports have names; run as root");
    }
    return elf;
  }

  private Isa isaOf(List<Mapping> files) {
    Binary program = files.isEmpty() ? null : CodeSpace.binaryOf(files.getFirst().object());
    Isa isa = program == null ? Isa.ofHost() : Isa.ofElfMachine(program.elf().machine());
    if (isa == null) {
      throw CodeSpace.unsupported(origin, System.getProperty("os.arch"));
    }
    return isa;
  }

  /** A process whose runtime is refused still has its native functions. */
  private List<LiveCodeCache.Entry> generatedCode(ProcessMaps maps) {
    List<LiveCodeCache.Entry> entries = new ArrayList<>();
    for (LanguageRuntime runtime : Runtimes.ALL) {
      LiveCodeCache cache;
      try {
        cache = caches.computeIfAbsent(runtime, _ -> runtime.openCodeCache(maps));
      } catch (FootfallException refusal) {
        diagnostics.damage(refusal.getMessage() + "; only its native functions are known");
        continue;
      }
      if (cache != null && runtime.runsIn(maps)) {
        entries.addAll(cache.entries());
      }
    }
    return entries;
  }

  private static void addFunctions(
      LiveCodeCache.Entry entry, CodeSpace space, List<Candidate> functions) {
    long start = entry.mapping().start();
    for (CodeObject.Extent extent : entry.functions()) {
      Function function =
          new Function(
              extent.name(), start + extent.offset(), extent.size(), Function.Origin.GENERATED);
      functions.add(new Candidate(space, function, entry.path(), entry.method()));
    }
  }
}

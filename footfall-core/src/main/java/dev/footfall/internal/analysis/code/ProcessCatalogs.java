package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.flow.graph.ProcessCode;
import dev.footfall.internal.hotspot.Blob;
import dev.footfall.internal.hotspot.BlobCode;
import dev.footfall.internal.hotspot.HotSpot;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMaps.Region;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes catalogs of a running process, which is neither stopped nor changed. Not thread-safe. */
public final class ProcessCatalogs implements AutoCloseable {
  private static final String VDSO = "[vdso]";

  /** The JVM's blobs of many routines are large; thousands of small ones hold one each. */
  private static final int SMALLEST_BLOB_OF_ROUTINES = 4096;

  private final ProcessMemory memory;
  private final String origin;
  private final BinaryLocator locator;
  private final Diagnostics diagnostics;
  private @Nullable HotSpot jvm;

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
   * @param withJava whether to read the code cache, if the process is a JVM
   */
  public Catalog snapshot(boolean withJava) {
    ProcessMaps maps = ProcessMaps.read(memory.pid());
    List<Mapping> mappings = mappingsOf(maps);
    List<Mapping> files = mappings.stream().filter(Mapping::executable).toList();
    List<LiveBlob> blobs = withJava && HotSpot.isJvm(maps) ? codeCache() : List.of();
    blobs.forEach(blob -> mappings.add(blob.mapping()));
    CodeSpace space = CodeSpace.of(mappings, isaOf(files), diagnostics);
    List<Candidate> generated = new ArrayList<>();
    blobs.forEach(blob -> addFunctions(blob, space, generated));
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
    if (jvm != null) {
      jvm.close();
    }
    memory.close();
  }

  private List<Mapping> mappingsOf(ProcessMaps maps) {
    Map<String, MappedFile> files = new HashMap<>();
    for (Region region : maps.regions()) {
      boolean isFile = region.isFile() && !AnonymousMemory.isNamedBy(region.path());
      if (region.isExecutable() && (isFile || region.path().equals(VDSO))) {
        files.computeIfAbsent(
            keyOf(region),
            _ -> new MappedFile(isFile ? placeOf(region, maps) : VDSO, null, locator));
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
    return mappings;
  }

  private static String keyOf(Region region) {
    return region.inode() + region.path();
  }

  /** The file's own path where that is the same file for us, since debug files are found by it. */
  private String placeOf(Region region, ProcessMaps maps) {
    Path place = maps.fileOf(region);
    if (region.deleted() && !Files.isReadable(place)) {
      diagnostics.warn(
          origin
              + ": "
              + region.path()
              + " has been deleted or replaced, so its functions have no names; run as root");
    }
    return !region.deleted() && isSameFile(place, ForeignPaths.nearest(region.path()))
        ? region.path()
        : place.toString();
  }

  private static boolean isSameFile(Path a, Path b) {
    try {
      return Files.isSameFile(a, b);
    } catch (IOException absent) {
      return false;
    }
  }

  private Isa isaOf(List<Mapping> files) {
    Binary program = files.isEmpty() ? null : CodeSpace.binaryOf(files.getFirst().object());
    Isa isa = program == null ? Isa.ofHost() : Isa.ofElfMachine(program.elf().machine());
    if (isa == null) {
      throw CodeSpace.unsupported(origin, System.getProperty("os.arch"));
    }
    return isa;
  }

  /** Newest first. A JVM that is refused still has its native functions. */
  private List<LiveBlob> codeCache() {
    HotSpot opened;
    try {
      opened = jvm != null ? jvm : HotSpot.open(memory.pid());
    } catch (FootfallException refusal) {
      diagnostics.damage(refusal.getMessage() + "; only its native functions are known");
      return List.of();
    }
    jvm = opened;
    List<LiveBlob> blobs = new ArrayList<>();
    for (Blob blob : opened.blobs()) {
      if (blob.size() > 0) {
        blobs.add(new LiveBlob(opened, blob));
      }
    }
    blobs.sort((a, b) -> Integer.compare(b.compileId(), a.compileId()));
    return blobs;
  }

  private static void addFunctions(LiveBlob live, CodeSpace space, List<Candidate> functions) {
    Blob blob = live.blob();
    boolean hasRoutines = blob.compilation() == null && blob.size() >= SMALLEST_BLOB_OF_ROUTINES;
    List<CodeObject.Extent> extents = hasRoutines ? live.routines() : List.of();
    for (CodeObject.Extent extent : extents.isEmpty() ? List.of(live.whole()) : extents) {
      Function function =
          new Function(
              extent.name(),
              blob.start() + extent.offset(),
              extent.size(),
              Function.Origin.GENERATED);
      functions.add(new Candidate(space, function, BlobCode.PATH, blob.compilation()));
    }
  }
}

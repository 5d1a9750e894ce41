package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.symbols.debuginfod.Debuginfod;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the binaries that a recording or a user names, and opens each once. Thread-safe. */
public final class BinaryLocator {
  private static final String CURE = "; give the recorded build with --symbol-dir or --symfs";

  private final SearchPath searchPath;
  private final SymbolPaths paths;
  private final @Nullable PackedFiles pack;
  private final Downloads downloads;
  private final DebugFiles debugFiles;
  private final Diagnostics diagnostics;
  private final Map<String, Lookup> lookups = new ConcurrentHashMap<>();
  private final Map<String, Binary> binaries = new ConcurrentHashMap<>();

  /** It asks symbol servers if {@code DEBUGINFOD_URLS} names any. */
  public BinaryLocator(SymbolPaths paths, Diagnostics diagnostics) {
    this(paths, System.getenv(), diagnostics);
  }

  /** Takes the debuginfod variables from {@code environment}. */
  public BinaryLocator(
      SymbolPaths paths, Map<String, String> environment, Diagnostics diagnostics) {
    this(paths, null, new Downloads(Debuginfod.of(environment, diagnostics)), diagnostics);
  }

  private BinaryLocator(
      SymbolPaths paths, @Nullable PackedFiles pack, Downloads downloads, Diagnostics diagnostics) {
    this.paths = paths;
    this.searchPath = new SearchPath(paths);
    this.pack = pack;
    this.downloads = downloads;
    this.debugFiles = new DebugFiles(searchPath, pack, downloads, diagnostics);
    this.diagnostics = diagnostics;
  }

  /**
   * A locator for the recording in a pack. What the pack lacks comes from elsewhere only if an id
   * proves it the same file, or it is in a directory that the user gave.
   */
  public BinaryLocator preferring(Pack files) {
    return new BinaryLocator(paths, new PackedFiles(files, diagnostics), downloads, diagnostics);
  }

  /**
   * Finds a file that a recording names. A file with another build id is never used. Never throws.
   *
   * @param buildIdHex null, empty or all zeros if none was recorded
   */
  public Lookup find(String recordedPath, @Nullable String buildIdHex) {
    return find(RecordedFile.of(recordedPath, buildIdHex));
  }

  /** Finds a file that a recording names. One with another identity is never used. Never throws. */
  public Lookup find(RecordedFile file) {
    return lookups.computeIfAbsent(file.key(), _ -> search(file, downloads));
  }

  /** As {@link #find}, without asking a symbol server. */
  Lookup findAtHand(String recordedPath, String buildIdHex) {
    return search(RecordedFile.of(recordedPath, buildIdHex), Downloads.NONE);
  }

  /**
   * Opens a file that the user named.
   *
   * @param debugFile its separate debug file, or null to look for one
   * @throws FootfallException if either is no ELF file, or their build ids differ
   */
  public Binary open(Path file, @Nullable Path debugFile) {
    if (debugFile == null) {
      return binary(ElfFile.open(file), file, file.toString());
    }
    ElfFile elf = ElfFile.open(file);
    ElfFile debug = ElfFile.open(debugFile);
    String id = elf.buildId();
    if (id != null && debug.buildId() != null && !id.equals(debug.buildId())) {
      throw new FootfallException(
          debugFile + ": not the debug file of " + file + ": their build ids differ");
    }
    return new Binary(
        elf,
        file,
        () -> debug,
        holder -> debugFiles.relatedTo(elf.name(), holder, file, file.toString()),
        diagnostics);
  }

  /** Wraps an ELF image that is no file of its own, such as one read from a process. */
  public Binary open(ElfFile image, Path path) {
    return wrap(image, path, path.toString());
  }

  Diagnostics diagnostics() {
    return diagnostics;
  }

  SearchPath searchPath() {
    return searchPath;
  }

  @Nullable PackedFiles pack() {
    return pack;
  }

  private Lookup search(RecordedFile file, Downloads servers) {
    String recordedPath = file.path();
    String buildId = file.buildId();
    ElfFile packed = pack == null ? null : pack.binary(file);
    if (packed != null) {
      return found(packed, recordedPath);
    }
    Lookup local = searchLocally(file);
    if (buildId == null
        || (local instanceof Lookup.Found(Binary whole) && !whole.elf().isDebugOnly())) {
      return local;
    }
    ElfFile fetched = servers.executable(buildId);
    if (fetched == null && local instanceof Lookup.Missing) {
      fetched = servers.debugFile(buildId);
    }
    return fetched == null ? local : found(fetched, recordedPath);
  }

  private Lookup.Found found(ElfFile elf, String recordedPath) {
    return new Lookup.Found(binary(elf, ForeignPaths.nearest(elf.name()), recordedPath));
  }

  private Lookup searchLocally(RecordedFile file) {
    String path = RecordedFile.plainPath(file.path());
    FileIdentity identity = file.identity();
    Search search = new Search(path, identity);
    Lookup.Found found = search.among(places(path, file));
    if (found == null && path.equals(RecordedFile.VDSO)) {
      return ownVdso(file);
    }
    if (found == null && path.startsWith("[")) {
      return new Lookup.Missing(
          path + ": is memory of the kernel's making, with no symbols", false);
    }
    if (found == null && search.metDataFile) {
      return new Lookup.Missing(
          path + ": not an ELF file; if a JIT ran code there, give its dump or perf map with --jit",
          false);
    }
    if (found == null && file.distrust() != null && search.rejection == null && pack == null) {
      return new Lookup.Missing(path + ": " + file.distrust() + CURE, false);
    }
    if (found == null) {
      return new Lookup.Missing(search.failure() + CURE, search.rejection != null);
    }
    if (identity != null) {
      return found;
    }
    if (pack != null) {
      warnOfGuess(path, "is not in " + pack.name(), found.binary());
    } else if (file.path().endsWith(RecordedFile.DELETED)) {
      warnOfGuess(path, "was deleted while it ran", found.binary());
    } else if (paths.symfs() != null && found.binary().path().toString().equals(path)) {
      warnOfGuess(path, "is not under --symfs", found.binary());
    }
    return found;
  }

  private void warnOfGuess(String path, String doubt, Binary used) {
    diagnostics.warn(
        (path + ": " + doubt + ", and no build id was recorded, so names from " + used.path())
            + " may be wrong; `footfall record` notes which file it was");
  }

  private Set<Path> places(String path, RecordedFile file) {
    Set<Path> places = new LinkedHashSet<>();
    FileIdentity identity = file.identity();
    if (!path.startsWith("[")) {
      boolean unproven = identity == null && (pack != null || file.distrust() != null);
      places.addAll(unproven ? searchPath.byGivenPath(path) : searchPath.byPath(path));
    }
    if (identity == null) {
      return places;
    }
    places.addAll(BinaryCache.placesOf(identity, BinaryCache.Part.FILE));
    if (identity.buildId() != null) {
      places.addAll(searchPath.byBuildId(identity.hex()));
      places.addAll(searchPath.byUsualDebugNames(path));
    }
    places.addAll(BinaryCache.placesOf(identity, BinaryCache.Part.LOADED_IMAGE));
    return places;
  }

  /** For a recording that does not hold its vDSO. */
  private Lookup ownVdso(RecordedFile file) {
    ElfFile vdso = Vdso.own();
    FileIdentity identity = file.identity();
    if (vdso != null
        && (identity == null ? pack == null && file.distrust() == null : identity.matches(vdso))) {
      return new Lookup.Found(binary(vdso, Path.of(RecordedFile.VDSO), RecordedFile.VDSO));
    }
    return new Lookup.Missing(
        RecordedFile.VDSO
            + ": recorded under another kernel or in a 32-bit process; `footfall record` keeps"
            + " the vDSO in the recording",
        false);
  }

  private Binary binary(ElfFile elf, Path file, String recordedPath) {
    return binaries.computeIfAbsent(
        key(file.toString(), elf.buildId()), _ -> wrap(elf, file, recordedPath));
  }

  private Binary wrap(ElfFile elf, Path file, String recordedPath) {
    return new Binary(
        elf,
        file,
        () -> debugFiles.find(elf, file, recordedPath),
        holder -> debugFiles.relatedTo(elf.name(), holder, file, recordedPath),
        diagnostics);
  }

  private static String key(String path, @Nullable String buildId) {
    return String.join("\0", path, buildId == null ? "" : buildId);
  }

  /** One search, which remembers why the first file that it met would not do. */
  private final class Search {
    private static final int BEST = 2;

    private final String path;
    private final @Nullable FileIdentity identity;
    private @Nullable String rejection;

    /** Whether the file is there, and nothing says that it ever was a binary. */
    private boolean metDataFile;

    Search(String path, @Nullable FileIdentity identity) {
      this.path = path;
      this.identity = identity;
    }

    /**
     * Prefers a whole binary to one that is damaged or has no code. With no build id to find a
     * debug file by, it also prefers one that is not stripped.
     */
    Lookup.@Nullable Found among(Set<Path> places) {
      ElfFile best = null;
      for (Path place : places) {
        ElfFile elf = accept(place);
        if (elf != null && (best == null || worth(elf) > worth(best))) {
          best = elf;
        }
        if (best != null && worth(best) == BEST) {
          break;
        }
      }
      return best == null ? null : found(best, path);
    }

    private int worth(ElfFile elf) {
      if (elf.isDebugOnly() || elf.damage() != null) {
        return 0;
      }
      boolean byFingerprint = identity != null && identity.buildId() == null;
      return byFingerprint && !Binary.hasSymbolTable(elf) ? 1 : BEST;
    }

    private @Nullable ElfFile accept(Path place) {
      if (!Files.exists(place)) {
        return null;
      }
      try {
        Bytes content = Bytes.map(place);
        metDataFile |= identity == null && content.size() > 0 && !ElfFile.isElf(content);
        ElfFile elf = ElfFile.parse(content);
        if (identity == null || identity.matches(elf)) {
          return elf;
        }
        String has = Objects.requireNonNullElse(elf.buildId(), "none");
        reject(
            identity.buildId() == null
                ? place + ": is not the file that ran: its code or its symbols differ"
                : place
                    + ": build id differs (recorded "
                    + identity.hex()
                    + ", the file has "
                    + has
                    + ")");
      } catch (FootfallException e) {
        reject(String.valueOf(e.getMessage()));
      }
      return null;
    }

    private void reject(String reason) {
      if (rejection == null) {
        rejection = reason;
      }
    }

    String failure() {
      if (rejection != null) {
        return rejection;
      }
      String where = pack == null ? "" : " in " + pack.name();
      return path + ": not found" + where + (identity == null ? "" : " (" + identity + ")");
    }
  }
}

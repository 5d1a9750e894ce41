package dev.footfall.internal.symbols;

import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.DebugLink;
import dev.footfall.internal.elf.ElfFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the places where a file may be, best first. It opens nothing. */
public final class SearchPath {
  private static final String SYSTEM_DEBUG_DIRECTORY = "/usr/lib/debug";
  private static final String DEBUG_SUFFIX = ".debug";

  /** The lengths in digits of lld's fast id, and of MD5 and UUID ids. */
  private static final int[] SHORT_ID_DIGITS = {16, 32};

  private final SymbolPaths paths;

  /** Directories laid out like /usr/lib/debug or like perf's build-id cache. */
  private final List<Path> stores = new ArrayList<>();

  public SearchPath(SymbolPaths paths) {
    this.paths = paths;
    stores.addAll(paths.symbolDirs());
    if (paths.symfs() != null) {
      stores.add(Path.of(paths.symfs().toString(), SYSTEM_DEBUG_DIRECTORY));
      stores.add(paths.symfs().resolve(".debug"));
    }
    stores.add(Path.of(SYSTEM_DEBUG_DIRECTORY));
    stores.add(BinaryCache.perfCache());
  }

  /** Where a file may be that was at {@code path} on another machine or at another time. */
  public Set<Path> byPath(String path) {
    return byPath(path, true);
  }

  /** As {@link #byPath}, in the directories that the user gave alone. */
  Set<Path> byGivenPath(String path) {
    return byPath(path, false);
  }

  private Set<Path> byPath(String path, boolean orItself) {
    Set<Path> places = new LinkedHashSet<>();
    if (paths.symfs() != null) {
      add(places, paths.symfs().toString(), path);
    }
    if (orItself) {
      add(places, "", path);
    }
    for (Path directory : paths.symbolDirs()) {
      add(places, directory.toString(), path);
      add(places, directory.toString(), Text.baseName(path));
    }
    if (paths.symfs() != null) {
      add(places, paths.symfs().toString(), Text.baseName(path));
    }
    return places;
  }

  /** Where a binary or its debug file may be filed under its build id. */
  Set<Path> byBuildId(String buildId) {
    Set<Path> places = new LinkedHashSet<>();
    for (String id : spellings(buildId)) {
      for (Path store : stores) {
        String entry = String.join("/", store.toString(), ".build-id", id.substring(0, 2));
        String rest = id.substring(2);
        add(places, entry, rest.concat("/elf"));
        add(places, entry, rest.concat("/vdso"));
        add(places, entry, rest);
        add(places, entry, rest.concat(DEBUG_SUFFIX));
        add(places, entry, rest.concat("/debug"));
      }
    }
    return places;
  }

  /** Where a copy of a kernel's symbol list may be. */
  Set<Path> ofKallsyms(@Nullable String buildId) {
    Set<Path> places = new LinkedHashSet<>();
    if (paths.symfs() != null) {
      add(places, paths.symfs().toString(), "proc/kallsyms");
    }
    places.addAll(ofKallsymsByBuildId(buildId));
    return places;
  }

  /** Those of them that only a list of this very build can be at. */
  Set<Path> ofKallsymsByBuildId(@Nullable String buildId) {
    Set<Path> places = new LinkedHashSet<>();
    for (String id : buildId == null ? List.<String>of() : spellings(buildId)) {
      for (Path store : stores) {
        add(places, store.toString(), "[kernel.kallsyms]/" + id + "/kallsyms");
      }
    }
    return places;
  }

  /** Where a debug file called {@code name} may be, for a binary at {@code binaryPath}. */
  Set<Path> byDebugName(String binaryPath, String name) {
    String directory = binaryPath.substring(0, binaryPath.lastIndexOf('/') + 1);
    Set<Path> places = byPath(directory.concat(name));
    places.addAll(byPath(String.join("", directory, ".debug/", name)));
    places.addAll(byPath(String.join("/", SYSTEM_DEBUG_DIRECTORY, directory, name)));
    return places;
  }

  /** As {@link #byDebugName}, by the usual names: for when no debug link is at hand. */
  Set<Path> byUsualDebugNames(String binaryPath) {
    String name = Text.baseName(binaryPath);
    Set<Path> places = byDebugName(binaryPath, name.concat(DEBUG_SUFFIX));
    places.addAll(byDebugName(binaryPath, name));
    return places;
  }

  /** Where a system keeps the debug file of a binary that it has at {@code path}. */
  public static Set<Path> ofInstalledDebugFile(ElfFile binary, String path) {
    Set<Path> places = new LinkedHashSet<>();
    String id = binary.buildId();
    if (id != null && id.length() > 2) {
      String name = String.join("/", ".build-id", id.substring(0, 2), id.substring(2));
      add(places, SYSTEM_DEBUG_DIRECTORY, name.concat(DEBUG_SUFFIX));
    }
    DebugLink link = binary.debugLink();
    if (link != null) {
      places.addAll(new SearchPath(SymbolPaths.DEFAULT).byDebugName(path, link.fileName()));
    }
    return places;
  }

  /** An id as its file has it. */
  static String unpadded(String id) {
    String shortest = id;
    for (String spelling : spellings(id)) {
      shortest = spelling.length() < shortest.length() ? spelling : shortest;
    }
    return shortest;
  }

  /** A short id may be filed with or without its padding. */
  private static List<String> spellings(String id) {
    List<String> spellings = new ArrayList<>();
    if (id.length() > 2) {
      spellings.add(id);
    }
    for (int digits : SHORT_ID_DIGITS) {
      if (id.length() == digits) {
        spellings.add(id.concat("0".repeat(BuildIds.RECORDED_DIGITS - digits)));
      } else if (id.length() > digits && BuildIds.isZeroFrom(id, digits)) {
        spellings.add(id.substring(0, digits));
      }
    }
    return spellings;
  }

  private static void add(Set<Path> places, String directory, String name) {
    Path place = ForeignPaths.of(directory, name);
    if (place != null) {
      places.add(place);
    }
  }
}

package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.RelatedFiles;
import dev.footfall.internal.elf.DebugLink;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pack.PackEntry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Finds the files that hold a binary's debug information, and checks that they belong to it. */
final class DebugFiles {

  private final SearchPath searchPath;
  private final @Nullable PackedFiles pack;
  private final Downloads downloads;
  private final Diagnostics diagnostics;

  DebugFiles(
      SearchPath searchPath,
      @Nullable PackedFiles pack,
      Downloads downloads,
      Diagnostics diagnostics) {
    this.pack = pack;
    this.downloads = downloads;
    this.searchPath = searchPath;
    this.diagnostics = diagnostics;
  }

  /** The separate debug file of a binary, or null if it needs none or none is found. */
  @Nullable ElfFile find(ElfFile binary, Path file, String recordedPath) {
    if (Dwarf.isIn(binary)) {
      return null;
    }
    if (pack != null) {
      for (ElfFile packed : pack.files(PackEntry.Role.DEBUG, binary.name())) {
        if (belongs(packed, binary, debugLink(binary))) {
          return packed;
        }
      }
    }
    ElfFile local = findLocal(binary, file, recordedPath);
    String buildId = binary.buildId();
    boolean wanting = local == null || !Dwarf.isIn(local);
    ElfFile fetched = wanting && buildId != null ? downloads.debugFile(buildId) : null;
    return fetched == null ? local : fetched;
  }

  private @Nullable ElfFile findLocal(ElfFile binary, Path file, String recordedPath) {
    String buildId = binary.buildId();
    DebugLink link = debugLink(binary);
    ElfFile symbolsOnly = null;
    Set<Path> places = places(buildId, link, realPath(file), recordedPath);
    FileIdentity identity = FileIdentity.ofBuildId(buildId);
    if (identity != null) {
      places.addAll(BinaryCache.placesOf(identity, BinaryCache.Part.DEBUG_FILE));
      places.addAll(BinaryCache.placesOf(identity, BinaryCache.Part.FILE));
    } else if (file.endsWith(BinaryCache.Part.FILE.fileName)) {
      places.add(file.resolveSibling(BinaryCache.Part.DEBUG_FILE.fileName));
    }
    for (Path place : places) {
      ElfFile candidate = place.equals(file) ? null : openIfPresent(place);
      // What has taken the binary's own path since is no debug file that someone meant for it.
      if (candidate == null
          || (place.toString().equals(recordedPath) && !isSameBuild(candidate, buildId))
          || !belongs(candidate, binary, link)) {
        continue;
      }
      if (Dwarf.isIn(candidate)) {
        return candidate;
      }
      if (symbolsOnly == null && Binary.hasSymbolTable(candidate)) {
        symbolsOnly = candidate;
      }
    }
    return symbolsOnly;
  }

  private static boolean isSameBuild(ElfFile candidate, @Nullable String buildId) {
    return buildId != null && buildId.equals(candidate.buildId());
  }

  private Set<Path> places(
      @Nullable String buildId, @Nullable DebugLink link, String realPath, String recordedPath) {
    Set<Path> places = new LinkedHashSet<>();
    if (buildId != null) {
      places.addAll(searchPath.byBuildId(buildId));
    }
    for (String path : new String[] {realPath, recordedPath}) {
      if (link != null) {
        places.addAll(searchPath.byDebugName(path, link.fileName()));
      }
      if (buildId != null) {
        places.addAll(searchPath.byUsualDebugNames(path));
      }
    }
    return places;
  }

  private boolean belongs(ElfFile candidate, ElfFile binary, @Nullable DebugLink link) {
    String buildId = binary.buildId();
    String candidateId = candidate.buildId();
    boolean byId = buildId != null && candidateId != null;
    if (byId
        ? Objects.equals(buildId, candidateId)
        : link != null && crc(candidate) == link.crc()) {
      return true;
    }
    if (Dwarf.isIn(candidate)) {
      diagnostics.warn(
          candidate.name()
              + ": not used as the debug file of "
              + binary.name()
              + (byId ? ": its build id differs" : ": its checksum differs")
              + "; give the matching one with --symbol-dir");
    }
    return false;
  }

  /**
   * Looks for split and shared DWARF, for the binary {@code file} whose DWARF is in {@code holder}.
   */
  RelatedFiles relatedTo(String binaryName, ElfFile holder, Path file, String recordedPath) {
    RelatedFiles local = locallyRelatedTo(holder, file, recordedPath);
    return pack == null ? local : pack.relatedTo(binaryName, local);
  }

  private RelatedFiles locallyRelatedTo(ElfFile holder, Path file, String recordedPath) {
    String binaryPath = realPath(file);
    String holderPath =
        holder.isDebugOnly() ? realPath(ForeignPaths.nearest(holder.name())) : binaryPath;
    return new RelatedFiles() {
      @Override
      public List<ElfFile> packages() {
        Set<Path> places = new LinkedHashSet<>();
        for (String path : List.of(binaryPath, recordedPath, holderPath)) {
          places.addAll(searchPath.byDebugName(path, Text.baseName(path) + ".dwp"));
        }
        return openAll(places);
      }

      @Override
      public List<ElfFile> splitFiles(String path) {
        Set<Path> places = searchPath.byPath(path);
        places.addAll(searchPath.byDebugName(binaryPath, Text.baseName(path)));
        places.addAll(searchPath.byDebugName(recordedPath, Text.baseName(path)));
        return openAll(places);
      }

      @Override
      public List<ElfFile> supplements(String path, String idHex) {
        Set<Path> places =
            path.startsWith("/")
                ? searchPath.byPath(path)
                : searchPath.byDebugName(holderPath, path);
        places.addAll(searchPath.byBuildId(idHex));
        places.addAll(searchPath.byDebugName(holderPath, Text.baseName(path)));
        return orDownloaded(openAll(places), idHex);
      }
    };
  }

  /** A supplement without a build id has its id in {@code .debug_sup}, which the reader checks. */
  private List<ElfFile> orDownloaded(List<ElfFile> supplements, String idHex) {
    for (ElfFile supplement : supplements) {
      if (supplement.buildId() == null || idHex.equals(supplement.buildId())) {
        return supplements;
      }
    }
    ElfFile fetched = downloads.debugFile(idHex);
    return fetched == null ? supplements : List.of(fetched);
  }

  private List<ElfFile> openAll(Set<Path> places) {
    List<ElfFile> files = new ArrayList<>();
    for (Path place : places) {
      ElfFile file = openIfPresent(place);
      if (file != null) {
        files.add(file);
      }
    }
    return files;
  }

  private @Nullable DebugLink debugLink(ElfFile binary) {
    try {
      return binary.debugLink();
    } catch (FootfallException e) {
      diagnostics.warn(e.getMessage() + "; its debug link is ignored");
      return null;
    }
  }

  private @Nullable ElfFile openIfPresent(Path place) {
    if (!Files.isRegularFile(place)) {
      return null;
    }
    try {
      ElfFile elf = ElfFile.open(place);
      if (elf.damage() == null) {
        return elf;
      }
      diagnostics.warn(elf.damage() + "; not used for debug information");
    } catch (FootfallException e) {
      diagnostics.warn(e.getMessage() + "; not used for debug information");
    }
    return null;
  }

  private static long crc(ElfFile file) {
    try (CheckedInputStream in = new CheckedInputStream(file.bytes().stream(), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    } catch (IOException e) {
      throw new FootfallException(file.name(), e);
    }
  }

  private static String realPath(Path file) {
    try {
      return file.toRealPath().toString();
    } catch (IOException e) {
      return file.toString();
    }
  }
}

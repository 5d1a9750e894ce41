package dev.footfall.internal.analysis.code;

import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.symbols.Binary;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the text of source lines, but not in a file that was edited since the build. Thread-safe.
 */
public final class SourceFiles {
  private static final String CURE =
      ", so its text is not shown; give the source of that build with --source-dir";
  private static final int MAX_LINE_LENGTH = 200;
  private static final String BYTE_ORDER_MARK = "\ufeff";

  private final List<Path> directories;
  private final Map<Key, Optional<SourceFile>> files = new ConcurrentHashMap<>();

  /** Two builds in one recording may come from different texts of one file. */
  private record Key(@Nullable Binary binary, String file) {
    // Written out, because the generated methods are slow until they are compiled.
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that
          && that.file.equals(file)
          && Objects.equals(that.binary, binary);
    }

    @Override
    public int hashCode() {
      return file.hashCode();
    }
  }

  /**
   * Looks for ever shorter tails of a file's path in each directory, and then at the path itself.
   */
  public SourceFiles(List<Path> directories) {
    this.directories = List.copyOf(directories);
  }

  /** The text of the line that the code at {@code address} was made from. */
  @Nullable String textOf(ListedLine line, CodeSpace space, long address, Diagnostics diagnostics) {
    Mapping mapping = space.mappingAt(address);
    Binary binary = mapping == null ? null : CodeSpace.binaryOf(mapping.object());
    Key key = new Key(binary, line.file());
    Optional<SourceFile> file = files.get(key);
    if (file == null) {
      long offset = mapping == null ? 0 : mapping.offsetOf(address);
      file = files.computeIfAbsent(key, _ -> read(key, offset, diagnostics));
    }
    String raw = file.isEmpty() ? null : file.get().line(line.line());
    if (raw == null) {
      return null;
    }
    String text = raw.replace(BYTE_ORDER_MARK, "").replace('\t', ' ').strip();
    return text.length() > MAX_LINE_LENGTH ? text.substring(0, MAX_LINE_LENGTH) + "..." : text;
  }

  private Optional<SourceFile> read(Key key, long fileOffset, Diagnostics diagnostics) {
    Binary binary = key.binary;
    Dwarf dwarf = binary == null ? null : binary.dwarf();
    Unit unit =
        binary == null || dwarf == null ? null : dwarf.unitAt(binary.linkAddress(fileOffset));
    String firstRefusal = null;
    List<Path> places = places(key.file);
    for (Path place : places) {
      SourceFile source = SourceFile.at(place);
      if (source == null) {
        continue;
      }
      boolean given = places.indexOf(place) < places.size() - 1;
      String refusal =
          binary == null || unit == null
              ? null
              : refusalOf(source, given, key.file, binary, unit.lines(), diagnostics);
      if (refusal == null) {
        return Optional.of(source);
      }
      firstRefusal = firstRefusal == null ? place + ": " + refusal : firstRefusal;
    }
    if (firstRefusal != null) {
      diagnostics.warn(firstRefusal + CURE);
    }
    return Optional.empty();
  }

  /**
   * Why a file is not the binary's source, or null if it is. Times alone would accuse every fresh
   * checkout, so a newer file is refused only if the line table does not bear it out.
   */
  private static @Nullable String refusalOf(
      SourceFile source,
      boolean given,
      String name,
      Binary binary,
      LineTable table,
      Diagnostics diagnostics) {
    byte[] md5 = table.md5Of(name);
    if (md5 != null) {
      return source.hasMd5(md5) ? null : "has changed since the build (its checksum differs)";
    }
    long built = timeOfBuild(binary);
    if (built != 0 && source.path.toFile().lastModified() <= built) {
      return null;
    }
    SourceFile.Fit fit = source.fitTo(table, name);
    if (fit == SourceFile.Fit.NONE) {
      return "has changed since the build (it does not fit the binary's line table)";
    }
    if (given || built == 0) {
      return null;
    }
    if (fit == SourceFile.Fit.LOOSE) {
      return "is newer than the build, and may have changed";
    }
    diagnostics.note(source.path + ": is newer than the build, but its code has not moved");
    return null;
  }

  /** In milliseconds; 0 if unknown, as for a binary in a pack. */
  private static long timeOfBuild(Binary binary) {
    File file = binary.path().toFile();
    return file.length() == binary.elf().bytes().size() ? file.lastModified() : 0;
  }

  private List<Path> places(String file) {
    Path named = ForeignPaths.of(file);
    if (named == null) {
      return List.of();
    }
    Path path = named.normalize();
    List<Path> places = new ArrayList<>();
    for (Path directory : directories) {
      for (int first = 0; first < path.getNameCount(); first++) {
        places.add(directory.resolve(path.subpath(first, path.getNameCount())));
      }
    }
    places.add(path);
    return places;
  }
}

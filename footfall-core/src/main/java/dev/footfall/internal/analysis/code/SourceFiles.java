package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.model.code.SourceLine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the text of source lines. Thread-safe. */
public final class SourceFiles {
  private static final long MAX_FILE_SIZE = 64 << 20;
  private static final int MAX_LINES = 2_000_000;
  private static final int MAX_LINE_LENGTH = 200;
  private static final String BYTE_ORDER_MARK = "\ufeff";

  private final List<Path> directories;
  private final Map<String, List<String>> files = new ConcurrentHashMap<>();

  /**
   * Looks for ever shorter tails of a file's path in each directory, and then at the path itself.
   */
  public SourceFiles(List<Path> directories) {
    this.directories = List.copyOf(directories);
  }

  @Nullable String textOf(SourceLine line) {
    List<String> lines = files.computeIfAbsent(line.file(), this::read);
    if (line.line() < 1 || line.line() > lines.size()) {
      return null;
    }
    String text =
        lines.get(line.line() - 1).replace(BYTE_ORDER_MARK, "").replace('\t', ' ').strip();
    return text.length() > MAX_LINE_LENGTH ? text.substring(0, MAX_LINE_LENGTH) + "..." : text;
  }

  private List<String> read(String file) {
    for (Path place : places(file)) {
      try {
        Bytes text = Bytes.map(place);
        if (text.size() > 0 && text.size() <= MAX_FILE_SIZE) {
          return text.string(0, text.size()).lines().limit(MAX_LINES).toList();
        }
      } catch (FootfallException unreadable) {
        // The listing shows the file and line without their text.
      }
    }
    return List.of();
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

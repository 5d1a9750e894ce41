package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;

/** The files {@code data.0}, {@code data.1} and so on that {@code perf record --threads} writes. */
final class DataFiles {
  private static final String PREFIX = "data.";

  private DataFiles() {}

  static List<Path> in(Path directory, Diagnostics diagnostics) {
    TreeMap<Integer, Path> parts = new TreeMap<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, PREFIX + "*")) {
      for (Path entry : entries) {
        String number = entry.getFileName().toString().substring(PREFIX.length());
        if (number.matches("[0-9]{1,9}")) {
          parts.put(Integer.valueOf(number), entry);
        }
      }
    } catch (IOException e) {
      throw new FootfallException(directory.toString(), e);
    }
    if (!parts.isEmpty() && parts.lastKey() >= parts.size()) {
      diagnostics.damage(
          directory
              + ": some files before "
              + PREFIX
              + parts.lastKey()
              + " are missing, and their samples with them");
    }
    return List.copyOf(parts.values());
  }
}

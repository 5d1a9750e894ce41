package dev.footfall.internal.perfdata;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;

/** The files {@code data.0}, {@code data.1} and so on that {@code perf record --threads} writes. */
public final class DataFiles {
  /** How much of the file {@code data} tells whether it has such parts. */
  public static final int HEADER_SIZE = FileHeader.FILE_SIZE;

  private static final String PREFIX = "data.";

  private DataFiles() {}

  /** Whether a file named {@code data} that starts so makes its directory one recording. */
  public static boolean areAnnouncedBy(Bytes start) {
    return start.size() >= HEADER_SIZE
        && FileHeader.hasMagic(start)
        && new FileHeader(start, new Diagnostics()).announces(Features.DIR_FORMAT);
  }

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

package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.jitdump.DumpNames;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lists a directory's dumps once for the thousands of recordings that it may hold. Thread-safe. */
public final class DumpDirectories {
  private record Listing(FileTime changed, List<Path> dumps) {}

  private final Map<Path, Listing> listings = new ConcurrentHashMap<>();

  /** The files that are named like dumps. An unreadable directory has none. */
  List<Path> dumpsIn(Path directory) {
    try {
      FileTime changed = Files.getLastModifiedTime(directory);
      Listing listing = listings.get(directory);
      if (listing == null || !listing.changed.equals(changed)) {
        listing = new Listing(changed, list(directory));
        listings.put(directory, listing);
      }
      return listing.dumps;
    } catch (IOException | DirectoryIteratorException _) {
      return List.of();
    }
  }

  private static List<Path> list(Path directory) throws IOException {
    List<Path> dumps = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path file : entries) {
        if (DumpNames.pidInAnyName(String.valueOf(file.getFileName())) != DumpNames.NO_PID
            && Files.isRegularFile(file)) {
          dumps.add(file);
        }
      }
    }
    return dumps;
  }
}

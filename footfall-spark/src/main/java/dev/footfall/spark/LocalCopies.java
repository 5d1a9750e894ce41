package dev.footfall.spark;

import dev.footfall.spark.Entry.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkFiles;

/**
 * One task's copies of remote inputs, since footfall maps what it reads. They lie in the executor's
 * own directory, which Spark removes even if the executor is killed.
 */
final class LocalCopies implements AutoCloseable {
  private final Map<org.apache.hadoop.fs.Path, Path> directories = new HashMap<>();

  /** The files of one remote directory lie side by side. */
  private Path placeOf(Entry input) {
    return directories
        .computeIfAbsent(input.path().getParent(), _ -> newDirectory())
        .resolve(input.path().getName());
  }

  Path fetch(Entry input, FileSystem fileSystem) throws IOException {
    Path place = placeOf(input);
    if (input.kind() == Kind.FILE) {
      copy(fileSystem, fileSystem.getFileStatus(input.path()), place);
      return place;
    }
    Files.createDirectories(place);
    List<FileStatus> children = List.of(fileSystem.listStatus(input.path()));
    for (FileStatus part : RecordingDirectories.partsAmong(children)) {
      copy(fileSystem, part, place.resolve(part.getPath().getName()));
    }
    return place;
  }

  /** These stay until the task ends, for the next recording from the same directory. */
  void fetchCompanions(Entry input, FileSystem fileSystem) throws IOException {
    for (String name : input.companions()) {
      Path place = placeOf(input).resolveSibling(name);
      if (!Files.exists(place)) {
        var remote = new org.apache.hadoop.fs.Path(input.path().getParent(), name);
        try {
          copy(fileSystem, fileSystem.getFileStatus(remote), place);
        } catch (IOException e) {
          // If it is gone or damaged, a recording that needs it will warn that it is missing.
          Files.deleteIfExists(place);
          Locations.faultOfInput(remote, e);
        }
      }
    }
  }

  void discard(Entry input) {
    FileUtil.fullyDelete(placeOf(input).toFile());
  }

  @Override
  public void close() {
    directories.values().forEach(directory -> FileUtil.fullyDelete(directory.toFile()));
  }

  private static void copy(FileSystem fileSystem, FileStatus file, Path place) throws IOException {
    try (InputStream content = fileSystem.open(file.getPath())) {
      Files.copy(content, place, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.setLastModifiedTime(place, FileTime.fromMillis(file.getModificationTime()));
  }

  private static Path newDirectory() {
    try {
      return Files.createTempDirectory(
          Path.of(SparkFiles.getRootDirectory()).toAbsolutePath().normalize(), "footfall");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

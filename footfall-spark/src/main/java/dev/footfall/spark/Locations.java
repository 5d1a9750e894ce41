package dev.footfall.spark;

import dev.footfall.FootfallException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Hadoop's paths, and what its failures mean. */
final class Locations {
  private Locations() {}

  /** Resolves a user's path against the driver's default file system and working directory. */
  static Path qualified(String location, Configuration hadoop) {
    try {
      Path path = new Path(location);
      return path.getFileSystem(hadoop).makeQualified(path);
    } catch (IOException | IllegalArgumentException e) {
      throw new FootfallException(location + ": " + e.getMessage());
    }
  }

  /** The file itself, if it can be opened without Hadoop. */
  static Optional<java.nio.file.Path> local(Path path) {
    return "file".equals(path.toUri().getScheme())
        ? Optional.of(java.nio.file.Path.of(path.toUri().getPath()))
        : Optional.empty();
  }

  /** Also through local links. */
  static boolean isSameFile(Path one, Path other) {
    Optional<java.nio.file.Path> first = local(one);
    Optional<java.nio.file.Path> second = local(other);
    if (first.isEmpty() || second.isEmpty()) {
      // One file system goes by several authorities, such as with and without its port.
      return Objects.equals(one.toUri().getScheme(), other.toUri().getScheme())
          && Objects.equals(one.toUri().getHost(), other.toUri().getHost())
          && one.toUri().getPath().equals(other.toUri().getPath());
    }
    try {
      return Files.isSameFile(first.get(), second.get());
    } catch (IOException _) {
      return false; // One of them is not there.
    }
  }

  static String name(Path path) {
    return local(path).map(Object::toString).orElse(path.toString());
  }

  /**
   * Says why an input is of no use.
   *
   * @throws IOException if the fault may be the network's or this machine's. Then the task must
   *     fail and be tried again, or a passing outage would leave good recordings out.
   */
  static String faultOfInput(Path path, IOException failure) throws IOException {
    String reason =
        switch (failure) {
          case FileNotFoundException _, NoSuchFileException _ -> "no such file or directory";
          case AccessControlException _, AccessDeniedException _ -> "permission denied";
          case ChecksumException e -> "is damaged: its checksum fails at byte " + e.getPos();
          default -> throw new IOException(name(path) + ": " + failure.getMessage(), failure);
        };
    return name(path) + ": " + reason;
  }
}

package dev.footfall.internal.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code stat} says of a regular file.
 *
 * @param modified when its content last changed, unless someone has set that time
 * @param changed when anything about it last changed, its name included; nobody can set that
 */
public record FileState(long device, long inode, long size, Instant modified, Instant changed) {
  /** Null if there is no regular file. */
  public static @Nullable FileState of(Path file) {
    try {
      Map<String, Object> all =
          Files.readAttributes(file, "unix:isRegularFile,dev,ino,size,lastModifiedTime,ctime");
      return Boolean.TRUE.equals(all.get("isRegularFile"))
          ? new FileState(
              (long) get(all, "dev"),
              (long) get(all, "ino"),
              (long) get(all, "size"),
              ((FileTime) get(all, "lastModifiedTime")).toInstant(),
              ((FileTime) get(all, "ctime")).toInstant())
          : null;
    } catch (IOException _) {
      return null;
    }
  }

  boolean hasContentOf(@Nullable FileState other) {
    return other != null
        && other.device == device
        && other.inode == inode
        && other.size == size
        && other.modified.equals(modified);
  }

  private static Object get(Map<String, Object> attributes, String name) {
    return Objects.requireNonNull(attributes.get(name));
  }
}

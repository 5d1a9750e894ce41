package dev.footfall.internal.bytes;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes paths of names that came from an input, and so may hold anything. What such a path leads to
 * is opened with {@link Bytes#map} alone, which cannot block.
 */
public final class ForeignPaths {
  /** Linux opens no longer path. */
  private static final int MAX_LENGTH = 4096;

  private ForeignPaths() {}

  /** Null if no file here can have that name. */
  public static @Nullable Path of(String name) {
    return of("", name);
  }

  /** The name within a directory, even if it is absolute. Null if no file here can have it. */
  public static @Nullable Path of(String directory, String name) {
    try {
      return name.length() > MAX_LENGTH ? null : Path.of(directory, name);
    } catch (InvalidPathException e) {
      return null;
    }
  }

  /** As {@link #of(String)}, with question marks for the characters that are not allowed. */
  public static Path nearest(String name) {
    Path path = of(name);
    return path == null ? Path.of(name.replaceAll("[^ -~]", "?")) : path;
  }
}

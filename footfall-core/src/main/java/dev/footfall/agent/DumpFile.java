package dev.footfall.agent;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.SystemCallException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** A new, private file that grows by whole records. Not thread-safe. */
final class DumpFile {
  private static final Set<Path> CREATED = new HashSet<>();

  private final Descriptor descriptor;
  private long size;
  private boolean torn;

  private DumpFile(Descriptor descriptor) {
    this.descriptor = descriptor;
  }

  /**
   * Creates the file exclusively, which follows no link. A plain file of that name is left from an
   * earlier process with this id: it is unlinked, never written to, as it may be a hard link.
   */
  static synchronized DumpFile create(Path file) {
    try {
      Path real =
          file.toAbsolutePath().resolveSibling(".").toRealPath().resolve(file.getFileName());
      if (Files.exists(real, LinkOption.NOFOLLOW_LINKS)) {
        if (!Files.isRegularFile(real, LinkOption.NOFOLLOW_LINKS)) {
          throw new FootfallException(file + ": a link or special file is in the way; remove it");
        }
        if (CREATED.contains(real)) {
          throw new FootfallException(
              file
                  + ": another agent of this process wrote it; share one, or use another directory");
        }
        Files.delete(real);
      }
      Descriptor descriptor =
          Descriptor.open(real, Descriptor.O_RDWR | Descriptor.O_CREAT | Descriptor.O_EXCL);
      CREATED.add(real);
      return new DumpFile(descriptor);
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    }
  }

  /** Leaves an executable mapping of the file in any recording, by which readers find it. */
  void mark(Arena lifetime) {
    descriptor.map(
        0, size, Descriptor.PROT_READ | Descriptor.PROT_EXEC, Descriptor.MAP_PRIVATE, lifetime);
  }

  /** Appends all of {@code records} or, as far as the file system lets us undo it, nothing. */
  void append(byte[] records) {
    if (torn) {
      dropTornTail();
    }
    try {
      descriptor.writeAt(size, records);
      size += records.length;
    } catch (SystemCallException failure) {
      torn = true;
      try {
        dropTornTail();
      } catch (SystemCallException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  void close() {
    descriptor.close();
  }

  private void dropTornTail() {
    descriptor.truncate(size);
    torn = false;
  }
}

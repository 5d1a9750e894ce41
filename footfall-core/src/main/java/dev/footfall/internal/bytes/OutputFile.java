package dev.footfall.internal.bytes;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import dev.footfall.FootfallException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes a file so that it appears whole or not at all, and an older one survives a failure. */
public final class OutputFile {
  /** Produces the bytes of an output. It flushes any wrapper of its own, and does not close. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final int BUFFER_SIZE = 1 << 16;

  private static final Set<PosixFilePermission> OWNER_ONLY = Set.of(OWNER_READ, OWNER_WRITE);
  private static final String OPEN_DESCRIPTOR = "/dev/std(out|err)|/(dev|proc/.+)/fd/[0-9]+";

  private OutputFile() {}

  /** A file that is replaced keeps its permissions. */
  public static void write(Path file, Content content) {
    write(file, false, content);
  }

  /** Writes a file that only its owner can read, from its first byte on. */
  public static void writePrivately(Path file, Content content) {
    write(file, true, content);
  }

  /** Opens a file that is written in place, empty and for its owner alone. */
  public static FileChannel createPrivately(Path file) throws IOException {
    makePrivate(file);
    return open(file, OWNER_ONLY, CREATE, WRITE, TRUNCATE_EXISTING);
  }

  /** Takes all rights to a regular file from everyone but its owner. */
  public static void makePrivate(Path file) throws IOException {
    if (Files.isRegularFile(file) && hasPermissions(file)) {
      Files.setPosixFilePermissions(file, OWNER_ONLY);
    }
  }

  /** What a regular file holds now. Looking does not make it one of the {@link FilesInUse}. */
  public static Bytes present(Path file) {
    return InputFiles.mapUnnoted(file);
  }

  /** Whether writing the file would discard anything. */
  public static boolean replacesContent(Path file) {
    return isReplaced(file) && file.toFile().length() > 0;
  }

  private static boolean isReplaced(Path file) {
    return Files.isRegularFile(file) && !file.toString().matches(OPEN_DESCRIPTOR);
  }

  private static void write(Path file, boolean isPrivate, Content content) {
    try {
      if (Files.isDirectory(file)) {
        throw new FootfallException(file + ": is a directory");
      }
      if (!Files.exists(file)) {
        replace(file, isPrivate ? OWNER_ONLY : null, content);
      } else if (isReplaced(file)) {
        boolean keepsItsOwn = !isPrivate && hasPermissions(file);
        replace(
            file.toRealPath(),
            keepsItsOwn ? Files.getPosixFilePermissions(file) : OWNER_ONLY,
            content);
      } else {
        if (isPrivate) {
          makePrivate(file);
        }
        // Renaming over a device or a pipe would destroy it.
        fill(Files.newOutputStream(file, APPEND), content);
      }
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    } catch (UncheckedIOException e) {
      throw new FootfallException(file.toString(), new IOException(e.getMessage(), e));
    }
  }

  private static void replace(
      Path file, @Nullable Set<PosixFilePermission> permissions, Content content)
      throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = file.resolveSibling(".footfall-" + unique + ".part");
    deleteOnExit(partial);
    try {
      fill(Channels.newOutputStream(open(partial, permissions, CREATE_NEW, WRITE)), content);
      if (permissions != null && Files.exists(file) && hasPermissions(file)) {
        // The umask has taken some away.
        Files.setPosixFilePermissions(partial, permissions);
      }
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static FileChannel open(
      Path file, @Nullable Set<PosixFilePermission> permissions, OpenOption... options)
      throws IOException {
    return permissions == null || !hasPermissions(file)
        ? FileChannel.open(file, options)
        : FileChannel.open(
            file, Set.of(options), PosixFilePermissions.asFileAttribute(permissions));
  }

  private static boolean hasPermissions(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** For Ctrl-C, which skips finally blocks. It acts after the program's hooks, which may write. */
  private static void deleteOnExit(Path partial) throws IOException {
    try {
      partial.toFile().deleteOnExit();
    } catch (IllegalStateException e) {
      throw new IOException("not written, since the process is exiting", e);
    }
  }

  private static void fill(OutputStream target, Content content) throws IOException {
    try (OutputStream out = new BufferedOutputStream(target, BUFFER_SIZE)) {
      content.writeTo(out);
    }
  }
}

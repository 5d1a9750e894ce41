package dev.footfall.internal.bytes;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.footfall.FootfallException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file so that it appears whole or not at all, and an older one survives a failure. */
public final class OutputFile {
  /** Produces the bytes of an output. It flushes any wrapper of its own, and does not close. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final int BUFFER_SIZE = 1 << 16;

  private OutputFile() {}

  public static void write(Path file, Content content) {
    try {
      if (Files.isDirectory(file)) {
        throw new FootfallException(file + ": is a directory");
      }
      if (!Files.exists(file)) {
        replace(file, content);
      } else if (Files.isRegularFile(file) && !namesOpenDescriptor(file)) {
        replace(file.toRealPath(), content);
      } else {
        // Renaming over a device or a pipe would destroy it.
        fill(Files.newOutputStream(file, APPEND), content);
      }
    } catch (IOException e) {
      throw new FootfallException(file.toString(), e);
    } catch (UncheckedIOException e) {
      throw new FootfallException(file.toString(), new IOException(e.getMessage(), e));
    }
  }

  private static boolean namesOpenDescriptor(Path file) {
    return file.startsWith("/dev/stdout") || file.startsWith("/dev/fd") || file.startsWith("/proc");
  }

  private static void replace(Path file, Content content) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = file.resolveSibling(".footfall-" + unique + ".part");
    deleteOnExit(partial);
    try {
      fill(Files.newOutputStream(partial, CREATE_NEW), content);
      if (Files.exists(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(file));
      }
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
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

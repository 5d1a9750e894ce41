package dev.footfall.internal.bytes;

import dev.footfall.FootfallException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Turns what goes wrong when a mapped file is cut or overwritten into a {@link FootfallException}.
 *
 * <p>A read past the new end is a SIGBUS. The JVM lets it give any value, and throws an {@link
 * InternalError} some time later. New content instead breaks what a reader has checked before.
 */
public final class ChangedFiles {
  private static final String CURE = " while it was being read; try again, or read a copy";

  private ChangedFiles() {}

  /** Every call of the library that reads a file goes through this. */
  public static <R> R guard(Supplier<R> work) {
    try {
      try {
        return work.get();
      } finally {
        throwPendingFault();
      }
    } catch (InternalError e) {
      if (!String.valueOf(e.getMessage()).contains("unsafe memory access")) {
        throw e;
      }
      Path file = FilesInUse.changedInThisJob();
      throw file == null ? failure("an input shrank or became unreadable", e) : changed(file, e);
    } catch (RuntimeException e) {
      boolean isExplained = e instanceof FootfallException && !(e instanceof MalformedException);
      Path file = isExplained ? null : FilesInUse.changedInThisJob();
      throw file == null ? e : changed(file, e);
    }
  }

  /** A thread calls this before it hands on what it has read, which may else be made up. */
  public static void throwPendingFault() {
    // The JVM throws on the return from any native method, and this is a cheap one.
    var _ = Thread.holdsLock(ChangedFiles.class);
  }

  private static FootfallException changed(Path file, Throwable cause) {
    return failure(file + ": shrank or was overwritten", cause);
  }

  private static FootfallException failure(String problem, Throwable cause) {
    FootfallException failure = new FootfallException(problem + CURE);
    failure.initCause(cause);
    return failure;
  }
}

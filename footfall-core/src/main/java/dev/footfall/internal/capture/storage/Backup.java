package dev.footfall.internal.capture.storage;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.output.Output;
import dev.footfall.internal.perfdata.FailedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** The older recording that a new one has replaced. */
public final class Backup {
  private final Path path;
  private final @Nullable Path aside;

  /** Moves what is at the path out of the way. */
  Backup(Path path) {
    if (Files.exists(path) && !Files.isRegularFile(path) && !path.equals(Path.of("/dev/null"))) {
      throw new FootfallException(path + ": a recording must go to a regular file");
    }
    this.path = path;
    aside = OutputFile.replacesContent(path) ? placeFor(path) : null;
    try {
      if (aside != null) {
        Files.move(path, aside, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new FootfallException(path + ": cannot keep it as " + aside, e);
    }
  }

  /** Where an existing file is kept. However often a command fails, its last good run stays. */
  public static Path placeFor(Path recording) {
    Path old = recording.resolveSibling(recording.getFileName() + ".old");
    boolean oldIsBetter =
        FailedRun.isMarked(recording)
            && OutputFile.replacesContent(old)
            && !FailedRun.isMarked(old);
    return oldIsBetter ? Output.ofFailedRun(recording) : old;
  }

  /** Removes the new recording, and puts the older one back. */
  void restore() {
    try {
      if (aside != null) {
        Files.move(aside, path, StandardCopyOption.REPLACE_EXISTING);
      } else if (Files.isRegularFile(path)) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new FootfallException(path.toString(), e);
    }
  }
}

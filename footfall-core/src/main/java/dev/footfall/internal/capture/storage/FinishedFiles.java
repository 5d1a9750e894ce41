package dev.footfall.internal.capture.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Names each finished file {@code FILE.TIMESTAMP}, and removes the oldest of those it has named.
 */
final class FinishedFiles {
  /** As perf's: local time, to a hundredth of a second. */
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmssSS").withZone(ZoneId.systemDefault());

  private static final long TIMESTAMP_STEP_MILLIS = 10;

  private record Made(Path path, String version) {}

  private final Path current;
  private final int most;
  private final Diagnostics diagnostics;
  private final Deque<Made> kept = new ArrayDeque<>();
  private Instant latest = Instant.EPOCH;
  private boolean hasWarned;

  FinishedFiles(Path current, int most, Diagnostics diagnostics) {
    this.current = current;
    this.most = most;
    this.diagnostics = diagnostics;
  }

  /** Moves the current file, which is finished, to a name that nothing has. */
  void add() {
    try {
      Path path = rename();
      kept.addLast(new Made(path, versionOf(path)));
    } catch (NoSuchFileException _) {
      // Someone has taken it away, which is no reason to stop recording.
    } catch (IOException e) {
      throw new FootfallException(current + ": cannot add a timestamp to its name", e);
    }
    while (most > 0 && kept.size() > most) {
      remove(kept.removeFirst());
    }
  }

  /** Oldest first. */
  List<Path> paths() {
    return kept.stream().map(Made::path).toList();
  }

  private Path rename() throws IOException {
    while (true) {
      Instant now = Instant.now();
      Instant earliest = latest.plusMillis(TIMESTAMP_STEP_MILLIS);
      latest = now.isAfter(earliest) ? now : earliest;
      try {
        return Files.move(
            current,
            current.resolveSibling(current.getFileName() + "." + TIMESTAMP.format(latest)));
      } catch (FileAlreadyExistsException _) {
        // The next name may be free.
      }
    }
  }

  private void remove(Made file) {
    try {
      if (versionOf(file.path).equals(file.version)) {
        Files.delete(file.path);
      }
    } catch (NoSuchFileException _) {
      // It has been collected.
    } catch (IOException e) {
      if (!hasWarned) {
        hasWarned = true;
        diagnostics.warn(
            new FootfallException(file.path + ": cannot remove it", e).getMessage()
                + "; more files are kept than was asked for");
      }
    }
  }

  /** Tells our file from another that has taken its name. */
  private static String versionOf(Path file) throws IOException {
    BasicFileAttributes state =
        Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    return state.fileKey() + " " + state.size();
  }
}

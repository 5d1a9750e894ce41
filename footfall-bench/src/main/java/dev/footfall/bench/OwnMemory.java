package dev.footfall.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Watches how much memory a command has that is no file's. Its resident size also counts the pages
 * of mapped inputs, which the kernel takes back whenever it needs them.
 */
final class OwnMemory {
  private static final long INTERVAL_MILLIS = 20;
  private static final String FIELD = "RssAnon:";

  private OwnMemory() {}

  /** Waits for {@code wrapper} to end, and returns the peak of its only child in kilobytes. */
  static long peakUntilExit(Process wrapper) throws InterruptedException {
    Path children = Path.of("/proc/" + wrapper.pid() + "/task/" + wrapper.pid() + "/children");
    long peak = 0;
    while (!wrapper.waitFor(INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, kilobytes(children));
    }
    return peak;
  }

  private static long kilobytes(Path children) {
    try {
      Path status = Path.of("/proc", Files.readString(children).strip(), "status");
      for (String line : Files.readAllLines(status)) {
        if (line.startsWith(FIELD)) {
          return Long.parseLong(line.substring(FIELD.length(), line.indexOf("kB")).strip());
        }
      }
      return 0;
    } catch (IOException notStartedOrEnded) {
      return 0;
    }
  }
}

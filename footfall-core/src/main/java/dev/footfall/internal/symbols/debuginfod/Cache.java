package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * The cache that gdb, perf and the others share: {@code BUILD-ID/debuginfo} and {@code
 * BUILD-ID/executable}. An empty file says that no server had it.
 */
record Cache(Path directory, Diagnostics diagnostics) {
  private static final Duration DEFAULT_MISS_LIFETIME = Duration.ofMinutes(10);

  Path place(String buildId, Debuginfod.Kind kind) {
    return directory.resolve(buildId).resolve(kind.toString());
  }

  boolean isRecentMiss(Path place) {
    try {
      return Files.size(place) == 0
          && Files.getLastModifiedTime(place)
              .toInstant()
              .plus(missLifetime())
              .isAfter(Instant.now());
    } catch (IOException _) {
      return false;
    }
  }

  /** A cache that cannot be written costs only time. */
  void keep(Path place, Bytes content) {
    if (Files.exists(place) && !Files.isRegularFile(place)) {
      return; // writing to a FIFO would block
    }
    try {
      Files.createDirectories(place.resolveSibling(""));
      OutputFile.write(place, out -> content.stream().transferTo(out));
    } catch (IOException | FootfallException _) {
      diagnostics.warn(
          directory + ": cannot be written, so downloads are not kept; set DEBUGINFOD_CACHE_PATH");
    }
  }

  private Duration missLifetime() {
    try {
      Lines setting = new Lines(Bytes.map(directory.resolve("cache_miss_s")));
      return Duration.ofSeconds(Integer.parseInt(setting.next() ? setting.rest() : ""));
    } catch (FootfallException | NumberFormatException _) {
      return DEFAULT_MISS_LIFETIME;
    }
  }
}

package dev.footfall.internal.capture.storage;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a recording is stored.
 *
 * @param compressionLevel zstd's, or 0 for none
 * @param switchTime after how long a new file begins, or null
 * @param switchSize after how many bytes a new file begins, or 0
 * @param mostFiles how many finished files are kept, or 0 for all
 */
public record StorageOptions(
    int compressionLevel, @Nullable Duration switchTime, long switchSize, int mostFiles) {
  public static final int HIGHEST_LEVEL = 22;
  public static final StorageOptions DEFAULT = new StorageOptions(3, null, 0, 0);

  public StorageOptions withCompressionLevel(int level) {
    return new StorageOptions(level, switchTime, switchSize, mostFiles);
  }

  public StorageOptions withSwitch(@Nullable Duration time, long size) {
    return new StorageOptions(compressionLevel, time, size, mostFiles);
  }

  public StorageOptions withMostFiles(int count) {
    return new StorageOptions(compressionLevel, switchTime, switchSize, count);
  }

  public boolean switches() {
    return switchTime != null || switchSize > 0;
  }
}

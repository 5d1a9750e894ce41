package dev.footfall.internal.symbols;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Bounds one directory of the {@link BinaryCache}. An entry's time tells when it was last used. */
final class CacheCleaner {
  static final long DEFAULT_SIZE = 2L << 30;

  /** A running recorder marks its entries well within this time. */
  private static final long PROTECTED_MILLIS = TimeUnit.HOURS.toMillis(3);

  private static final long INTERVAL_MILLIS = TimeUnit.MINUTES.toMillis(10);

  /** What an entry counts for at least, which bounds their number too. */
  private static final long SMALLEST_ENTRY = 64 << 10;

  private record Entry(File directory, long used, long size) {}

  private CacheCleaner() {}

  /** Cleans unless some recorder has just done so. {@code removed} gets each entry that goes. */
  static void cleanIfDue(Path cache, long size, Consumer<Path> removed) throws IOException {
    File stamp = cache.resolve(".cleaned").toFile();
    long now = System.currentTimeMillis();
    if (Math.abs(now - stamp.lastModified()) < INTERVAL_MILLIS) {
      return;
    }
    Files.write(stamp.toPath(), new byte[0]);
    stamp.setLastModified(now);
    List<Entry> entries = entriesOf(cache.toFile());
    entries.sort(Comparator.comparingLong(Entry::used).reversed());
    long total = 0;
    for (Entry entry : entries) {
      total += entry.size;
      if (total > size && now - entry.used > PROTECTED_MILLIS) {
        for (File part : filesIn(entry.directory)) {
          part.delete();
        }
        entry.directory.delete();
        removed.accept(entry.directory.toPath());
      }
    }
  }

  private static List<Entry> entriesOf(File cache) {
    List<Entry> entries = new ArrayList<>();
    for (File entry : filesIn(cache)) {
      if (entry.getName().matches("(fingerprint-)?[0-9a-f]+")
          && !Files.isSymbolicLink(entry.toPath())) {
        long size = 0;
        for (File part : filesIn(entry)) {
          size += part.length();
        }
        entries.add(new Entry(entry, entry.lastModified(), Math.max(size, SMALLEST_ENTRY)));
      }
    }
    return entries;
  }

  private static File[] filesIn(File directory) {
    return Objects.requireNonNullElse(directory.listFiles(), new File[0]);
  }
}

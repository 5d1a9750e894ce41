package dev.footfall.internal.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheCleanerTest {
  private static final int SIZE = 100_000;

  @TempDir Path cache;

  @Test
  void theLeastRecentlyUsedGoUntilTheRestFit() throws IOException {
    entry("aa", 10);
    entry("bb", 30);
    entry("fingerprint-cc", 40);
    entry("dd", 20);
    entry("notes", 50);
    List<Path> removed = new ArrayList<>();

    CacheCleaner.cleanIfDue(cache, 2 * SIZE, removed::add);

    assertThat(cache.toFile().list()).containsOnly(".cleaned", "aa", "dd", "notes");
    assertThat(removed).containsOnly(cache.resolve("bb"), cache.resolve("fingerprint-cc"));
  }

  @Test
  void whatARecorderMayStillUseStays() throws IOException {
    entry("aa", 2);
    entry("bb", 4);

    CacheCleaner.cleanIfDue(cache, 0, _ -> {});

    assertThat(cache.toFile().list()).containsOnly(".cleaned", "aa");
  }

  private void entry(String name, int hoursAgo) throws IOException {
    Path entry = Files.createDirectory(cache.resolve(name));
    Files.write(entry.resolve("elf"), new byte[SIZE]);
    entry.toFile().setLastModified(System.currentTimeMillis() - TimeUnit.HOURS.toMillis(hoursAgo));
  }
}

package dev.footfall.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of several files supplies a source. */
class FileTurnsTest {
  @TempDir Path directory;

  /** The merges keep their sources apart, sum them, or have too many ids to peek at. */
  @ParameterizedTest
  @ValueSource(ints = {3, 40, 300})
  void aMergeComesBeforeItsSourcesAndOneThatIsCutShortTakesNone(int count) throws IOException {
    List<Path> sources = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      sources.add(
          Files.writeString(directory.resolve("a" + i), ("main;work" + i + " 1\n").repeat(60)));
    }
    byte[] all = new ProfileMerger().merge(sources).toBytes();
    Files.write(directory.resolve("b-cut"), Arrays.copyOf(all, all.length - 6));
    new ProfileMerger().merge(sources.subList(1, count)).write(directory.resolve("c-most"));

    MergedProfile merged = new ProfileMerger().threads(3).merge(directory);

    assertThat(merged.toBytes()).isEqualTo(all);
    assertThat(merged.skipped()).singleElement().asString().contains("b-cut");
    assertThat(merged.warnings())
        .anyMatch(line -> line.contains(": is a duplicate"))
        .noneMatch(line -> line.contains("c-most") || line.contains("/a0:"));
  }
}

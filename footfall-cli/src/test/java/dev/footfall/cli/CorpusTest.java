package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Public recordings from perf 3.2 to 6.12, on x86, Arm and 32-bit machines. */
class CorpusTest {
  private static Stream<DynamicTest> forEachRecording(BiConsumer<Path, Long> check)
      throws IOException {
    Path table = Project.shared("corpus/perf-data/expected.tsv");
    return Files.readAllLines(table).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(row ->
            dynamicTest(
                row[0], () -> check.accept(table.resolveSibling(row[0]), Long.valueOf(row[1]))));
  }

  @TestFactory
  Stream<DynamicTest> everySampleIsCountedAndNothingIsTakenForDamage() throws IOException {
    return forEachRecording((file, expected) -> {
      JsonText info = JsonText.parse(Footfall.output("info", file, "--json", "--strict"));

      assertThat(info.get("samples").number()).isEqualTo(expected);
      assertThat(
              info.get("events").items().stream()
                  .mapToLong(event -> event.get("samples").number())
                  .sum())
          .isEqualTo(expected);
    });
  }

  @TestFactory
  Stream<DynamicTest> commandsAndFilesHaveTheSamplesThatPerfGivesThem() throws IOException {
    return forEachRecording((file, _) -> {
      assertThat(samplesBy("command", file))
          .as(file.toString())
          .isEqualTo(Perf.samplesBy("comm", file));
      assertThat(samplesBy("file", file))
          .as(file.toString())
          .isEqualTo(Perf.samplesBy("dso", file));
    });
  }

  private static Map<String, Long> samplesBy(String key, Path file) {
    Map<String, Long> samples = new TreeMap<>();
    JsonText.parse(Footfall.output("info", file, "--json")).get("events").items().stream()
        .map(event -> event.get("name").text())
        .filter(event -> !event.startsWith("intel_pt")) // a trace, which perf is told to skip too
        .distinct()
        .map(event -> Footfall.attempt("report", file, "--strict", "--event", event, "--sort", key))
        .peek(run -> assertThat(run.status()).as(run.err()).isZero())
        .map(Run::out)
        .flatMap(table -> table.lines().skip(2))
        .map(row -> row.strip().split(" +", 4))
        .forEach(cells -> samples.merge(cells[3], Long.valueOf(cells[2]), Long::sum));
    samples.values().removeIf(count -> count == 0);
    return samples;
  }
}

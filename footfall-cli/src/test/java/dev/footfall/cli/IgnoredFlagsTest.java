package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Packets;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No option is accepted and then passed over in silence. */
class IgnoredFlagsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          report DATA --format folded --sort line          | --sort has no effect without --format top
          report DATA --format pprof --percent-limit 1     | --percent-limit has no effect without --format top or tree
          report DATA --source                             | --source has no effect without --format html
          pgo DATA --binary APP --format counts -F 10      | --freq has no effect without a command
          probe APP insert --print --trace                 | --trace has no effect with --print
          trace TRACE --elf APP --names                    | --names has no effect without --format instructions or blocks
          trace TRACE --elf APP -M att                     | --syntax has no effect without --disassemble
          trace TRACE --format packets --pid 1             | --pid has no effect with --format packets
          """)
  void aFlagThatDoesNotApplyIsToldOf(String line, String warning) throws IOException {
    Run run = run(line);
    assertThat(run.err()).contains("warning: " + warning);
    assertThat(run.status()).isZero();
  }

  @Test
  void oneThatAppliesIsNot() throws IOException {
    assertThat(run("report DATA --sort line --percent-limit 1").err()).doesNotContain("no effect");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inspect APP --kallsyms x",
        "pack DATA --jit-tiers",
        "info DATA --threads 0",
        "trace TRACE --event cycles",
        "annotate -i DATA DATA insert"
      })
  void oneThatNeverAppliesIsWrongUsage(String line) throws IOException {
    assertThat(run(line).status()).isEqualTo(Main.WRONG_USAGE);
  }

  @Test
  void annotateTakesItsInputAsPerfDoes() {
    assertThat(Footfall.attempt("annotate", "-i", Example.INPUT, "insert").out())
        .startsWith("insert");
  }

  @Test
  void aSharedFlagCountsBeforeASubcommandToo() throws IOException {
    Path map = Files.writeString(directory.resolve("perf-1.map"), "1000 10 f\nno line\n");
    assertThat(Footfall.attempt("jit", "list", map).status()).isZero();
    assertThat(Footfall.attempt("jit", "--strict", "list", map).status()).isEqualTo(Main.FAILED);
  }

  private Run run(String line) throws IOException {
    Path trace = Files.write(directory.resolve("app.pt"), Packets.startingAt(0x401100).toArray());
    // A probe's definition cannot hold a space, which the checkout's path may have.
    Path app = Files.copy(Example.BINARY, directory.resolve(Example.BINARY.getFileName()));
    Map<String, Object> files = Map.of("DATA", Example.RECORDING, "APP", app, "TRACE", trace);
    return Footfall.attempt(
        Arrays.stream(line.split(" ", -1)).map(word -> files.getOrDefault(word, word)).toList());
  }
}

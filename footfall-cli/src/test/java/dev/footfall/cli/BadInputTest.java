package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadInputTest {
  @TempDir Path directory;

  private Path truncated() throws IOException {
    return Files.write(
        directory.resolve("cut.data"),
        Arrays.copyOf(Files.readAllBytes(Example.RECORDING), 400_001));
  }

  private static void assertOneLineFailure(Run run, int status, Object... parts) {
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).contains(Run.words(parts));
  }

  @Test
  void whatIsNoRecordingGetsOneLineWithTheCause() throws IOException {
    Path missing = directory.resolve("missing");
    Path empty = Files.createFile(directory.resolve("empty"));

    assertOneLineFailure(Footfall.attempt("report", missing), 1, missing, "no such file");
    assertOneLineFailure(Footfall.attempt("report", empty), 1, empty, "is empty");
    assertOneLineFailure(Footfall.attempt("report", directory), 1, directory, "holds no recording");
    assertOneLineFailure(Footfall.attempt("info", Example.BINARY), 1, Example.BINARY, "ELF file");
  }

  @Test
  void wrongUsageIsStatusTwo() {
    assertOneLineFailure(Footfall.attempt("report", "--format", "pdf"), 2, "pdf");
    assertOneLineFailure(Footfall.attempt("report", "--sort", "size"), 2, "size", "function");
    assertOneLineFailure(Footfall.attempt("report", "--focus", "("), 2, "--focus");
    assertOneLineFailure(Footfall.attempt("report", "--time", "2,1"), 2, "--time");
    assertOneLineFailure(Footfall.attempt("frobnicate"), 2, "frobnicate");
  }

  @Test
  void anEventThatIsNotThereListsThoseThatAre() {
    assertOneLineFailure(
        Footfall.attempt("report", Example.RECORDING, "--event", "cycles"),
        1,
        "cycles",
        "cpu-clock:u");
  }

  @Test
  void aTruncatedRecordingGivesItsWholeRecordsAndAWarning() throws IOException {
    Run run = Footfall.attempt("report", truncated(), "--symbol-dir", Example.DIRECTORY);

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("compare_letters");
    assertThat(run.err()).contains("warning: " + truncated() + ": at offset 0x", "cut short");
  }

  @Test
  void strictMakesDamageAFailureThatLeavesTheOldOutput() throws IOException {
    Path output = Files.writeString(directory.resolve("out.folded"), "old");

    assertThat(Footfall.attempt("report", truncated(), "--strict", "-o", output).status())
        .isEqualTo(1);
    assertThat(output).hasContent("old");
  }

  @Test
  void anInputIsNeverOverwritten() throws IOException {
    Path copy = Files.copy(Example.RECORDING, directory.resolve("perf.data"));

    assertOneLineFailure(Footfall.attempt("report", "-q", copy, "-o", copy), 1, "is an input");
    assertThat(copy).hasSameBinaryContentAs(Example.RECORDING);
  }

  @Test
  void aDamagedBinaryCostsOnlyItsOwnNames() throws IOException {
    Files.write(
        directory.resolve("wordcount"), Arrays.copyOf(Files.readAllBytes(Example.BINARY), 30));

    Run run = Footfall.attempt("report", Example.RECORDING, "--symbol-dir", directory);

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("5044  [wordcount]");
    assertThat(run.err()).contains(directory.resolve("wordcount").toString());
  }

  @Test
  void aClosedPipeEndsQuietly() {
    Run run =
        Run.attempt(
            directory,
            "sh",
            "-c",
            "\"$@\" | true",
            "sh",
            Footfall.process(),
            "report",
            Example.INPUT);

    assertThat(run.err()).isEmpty();
  }

  @Test
  void flippedBitsGiveAResultOrOneLine() throws IOException {
    byte[] whole = Files.readAllBytes(Example.RECORDING);
    Random random = new Random(1);
    for (int trial = 0; trial < 150; trial++) {
      byte[] damaged = whole.clone();
      for (int flips = 0; flips < 4; flips++) {
        int nearAnEnd = Math.floorMod(random.nextInt(-5000, 1500), damaged.length);
        damaged[nearAnEnd] ^= (byte) (1 << random.nextInt(8));
      }
      Path file = Files.write(directory.resolve("flipped" + trial), damaged);
      for (String command : List.of("report", "info")) {
        assertThat(Footfall.attempt(command, file, "-q", "--debug").err())
            .as("trial " + trial)
            .doesNotContain("internal error");
      }
    }
  }
}

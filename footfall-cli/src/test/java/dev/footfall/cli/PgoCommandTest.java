package dev.footfall.cli;

import static dev.footfall.cli.SteppedProgram.FOR_CLANG;
import static dev.footfall.cli.SteppedProgram.recording;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The inputs that {@code pgo} takes, good and bad. */
class PgoCommandTest {
  private static final Pattern RUN_TIME_ADDRESS = Pattern.compile("0x5[0-9a-f]{11}");

  @TempDir static Path directory;
  private static SteppedProgram shapes;
  private static String text;
  private static String once;
  private static String twice;

  @BeforeAll
  static void sample() throws IOException {
    shapes =
        SteppedProgram.of(
            directory.resolve("shapes"),
            "shapes.cpp",
            8000,
            Tools.require("clang++-19"),
            FOR_CLANG);
    text = Files.readString(shapes.branches());
    once = shapes.reference("--perfscript", shapes.branches());
    twice = shapes.reference("--perfscript", file(text + text));
  }

  @Test
  void givesTheSharedCasesProfile() throws IOException {
    Path base = Project.shared("cases/vtables/shapes");
    SteppedProgram shared =
        new SteppedProgram(base, Path.of(base + ".lbr"), Path.of(base + ".dap"));

    assertThat(shared.profile(shared.branches(), "--data-access", shared.loads()))
        .isEqualTo(Files.readString(Path.of(base + ".prof")));
  }

  @Test
  void readsWhatPerfPrintsOfOurRecording() throws IOException {
    Path data = recording(shapes.branches());
    for (String fields : List.of("ip,brstack", "pid,ip,brstack", "+brstack")) {
      assertThat(
              shapes.profile(file(perf("script", "-i", data, "--show-mmap-events", "-F", fields))))
          .as(fields)
          .isEqualTo(once);
    }
    Path dump = file(perf("report", "-D", "-i", recording(shapes.loads())));
    assertThat(shapes.profile(data, "--data-access", dump))
        .contains("vtables")
        .isEqualTo(shapes.profile(data, "--data-access", shapes.loads()));
  }

  @Test
  void repeatCountsCallChainsAndLineEndsAreUnderstood() throws IOException {
    String aggregated = text.replaceAll("(?m)^ ", "2\n ");
    String chained = text.replaceAll("(?m)^ +(\\w+) ", "2\n\t$1\n\t400123\n ");

    assertThat(shapes.profile(file(aggregated))).isEqualTo(twice);
    assertThat(shapes.profile(file(chained), "--contexts=false")).isEqualTo(twice);
    assertThat(
            shapes.profile(
                file("\ufeff# header\r\n" + chained.replace("\n", "\r\n\r\n")), "--contexts=false"))
        .isEqualTo(twice);
  }

  @Test
  void inputsAndInterleavedProcessesAllCount() throws IOException {
    List<String> first = text.replaceAll(" \\d+/\\d+:", " 7/7:").lines().toList();
    List<String> mixed = new ArrayList<>();
    for (String line : first) {
      mixed.add(line);
      mixed.add(
          RUN_TIME_ADDRESS
              .matcher(line.replace(" 7/7:", " 8/8:"))
              .replaceAll(match -> "0x4" + match.group().substring(3)));
    }
    Path both = file(String.join("\n", mixed) + "\n");

    assertThat(shapes.profile(shapes.branches(), recording(shapes.branches()))).isEqualTo(twice);
    assertThat(shapes.profile(both)).isEqualTo(twice);
    assertThat(shapes.profile(both, "--pid", 8)).isEqualTo(once);
  }

  @Test
  void aLargeTextGivesOneProfileOnAnyNumberOfThreads() throws IOException {
    Path large = file(text.replaceAll("(?m)^ ", "3\n ").repeat(7_000_000 / text.length()));

    assertThat(shapes.profile(large, "--threads", 1))
        .isEqualTo(shapes.profile(large, "--threads", 4))
        .isEqualTo(shapes.reference("--perfscript", large));
  }

  @Test
  void countsAreLlvmProfgensInBothDirections() throws IOException {
    List<Object> options = List.of("--perfscript", shapes.branches(), "--skip-symbolization");
    String offsets = shapes.reference(options);
    String addresses = shapes.reference(options, "--use-offset=false");

    assertThat(shapes.profile(options)).isEqualTo(offsets);
    assertThat(shapes.profile(shapes.branches(), "--format=counts")).isEqualTo(addresses);
    for (String counts : List.of(offsets, addresses)) {
      assertThat(shapes.profile(file(counts))).isEqualTo(once);
      assertThat(shapes.profile("--unsymbolized-profile", file(counts))).isEqualTo(once);
    }
  }

  @Test
  void loadsInTheMainInputCountAndCanBeLeftOut() throws IOException {
    Path both = recording(file(text), shapes.loads());

    assertThat(shapes.profile(both)).contains("vtables _ZTV");
    assertThat(shapes.profile(both, "--no-vtables")).isEqualTo(once);
    // The site has only two dozen loads, and which ones depends on the steps before main.
    assertThat(shapes.profile(both, "--format=virtual-calls"))
        .containsPattern("shapes.cpp:49 in total .*\n +[5-9]\\d\\.\\d\\d%  Square");
  }

  @Test
  void aSeparateDebugFileServes() throws IOException {
    Path stripped = Files.createDirectory(directory.resolve("stripped")).resolve("shapes");
    Run.output(
        directory, Tools.require("objcopy"), "--only-keep-debug", shapes.binary(), "shapes.dbg");
    Run.output(directory, Tools.require("strip"), shapes.binary(), "-o", stripped);

    assertThat(
            shapes.profile(
                shapes.branches(),
                "--binary",
                stripped,
                "--debug-binary",
                directory.resolve("shapes.dbg")))
        .isEqualTo(once);
    assertThat(failure(shapes.branches(), stripped)).contains("no debug information");
  }

  @Test
  void anEmptyProfileIsAFailureThatNamesItsCause() throws IOException {
    Path binary = shapes.binary();
    String otherBuild = text.replaceAll("(@ \\w+) [^]]*]", "$1 <0123456789abcdef>]");

    assertThat(failure(file(""), binary)).contains("empty");
    assertThat(failure(file(text.replaceAll("(?m)^ .*\n", "")), binary)).contains("no samples");
    assertThat(failure(file(text.replace("/shapes", "/other")), binary))
        .contains("wrong binary", "other");
    assertThat(failure(file(otherBuild), binary)).contains("wrong binary", "0123456789abcdef");
    assertThat(failure(file(text.replaceAll("(?m)^PERF.*\n", "")), binary))
        .contains("--show-mmap-events");
    assertThat(failure(binary, binary)).contains("ELF file");
  }

  @Test
  void bogusRecordsAreDroppedAndCounted() throws IOException {
    // The last samples can be of the C library, as the program exits.
    List<String> lines = text.lines().toList();
    String[] entry = lines.get(lines.size() * 3 / 4).strip().split("[ /]+", -1);
    long target = Long.decode(entry[2]);
    Path bogus =
        file(text + " 1 %#x/%#x/P/-/-/0 0x1/%#x/P/-/-/0\n".formatted(target, target, target + 1));
    Run run = Footfall.attempt("pgo", bogus, "--binary", shapes.binary(), "--format=text");

    assertThat(run.err()).contains("dropped 1 bogus record");
    assertThat(run.out()).isEqualTo(shapes.reference("--perfscript", bogus));
  }

  @Test
  void aCutTextGivesWhatIsWholeAndAWarning() throws IOException {
    Path cut = file(text + text.lines().toList().getLast().substring(0, 40));
    Run run = Footfall.attempt("pgo", cut, "--binary", shapes.binary(), "--format=text");

    assertThat(run.out()).isEqualTo(once);
    assertThat(run.err()).contains("line " + (text.lines().count() + 1), "cut short");
    assertThat(failure(cut, shapes.binary(), "--strict")).contains("--strict");
  }

  @Test
  void garbledInputsNeverCauseAnInternalError() throws IOException {
    Random random = new Random(5);
    String counts = shapes.profile(shapes.branches(), "--format=counts");
    String loads = Files.readString(shapes.loads());
    String noise = "0123456789fx/()[]<>:@- \t\r\n";
    for (int round = 0; round < 150; round++) {
      String whole = List.of(text, counts, loads).get(round % 3);
      char[] garbled =
          whole.substring(0, random.nextInt(Math.min(whole.length(), 6000))).toCharArray();
      for (int i = random.nextInt(30); i < garbled.length; i += 1 + random.nextInt(200)) {
        garbled[i] = noise.charAt(random.nextInt(noise.length()));
      }
      String format = round % 2 == 0 ? "text" : "bolt";
      assertThat(
              Footfall.attempt(
                      "pgo",
                      file(new String(garbled)),
                      "--binary",
                      shapes.binary(),
                      "--format",
                      format)
                  .err())
          .doesNotContain("internal error");
    }
  }

  /** The error of a run that must fail, and must leave the existing output alone. */
  private static String failure(Path input, Path binary, String... options) throws IOException {
    Path output = file("older");
    Run run = Footfall.attempt("pgo", input, "--binary", binary, "-o", output, List.of(options));
    assertThat(run.status()).isOne();
    assertThat(output).hasContent("older");
    return run.err();
  }

  private static String perf(Object... arguments) {
    return Run.output(directory, Tools.require("perf"), List.of(arguments));
  }

  private static Path file(String content) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "input", ".txt"), content);
  }
}

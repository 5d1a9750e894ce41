package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  private static final int FUNCTIONS = 40;

  @TempDir Path directory;

  private Path write(String folded) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "run", ".folded"), folded);
  }

  /**
   * A run whose functions have counting noise and 1% of machine noise, with f0 slowed by a factor.
   */
  private Path simulate(Random random, double length, double slowdown) throws IOException {
    StringBuilder folded = new StringBuilder();
    for (int i = 0; i < FUNCTIONS; i++) {
      double expected =
          length * 30_000 / (i + 1) * (i == 0 ? slowdown : 1) * (1 + 0.01 * random.nextGaussian());
      folded
          .append("app;main;f")
          .append(i)
          .append(' ')
          .append(Math.round(expected + Math.sqrt(expected) * random.nextGaussian()))
          .append('\n');
    }
    return write(folded.toString());
  }

  private static List<String> functionsCalled(String verdict, String table) {
    return table
        .lines()
        .filter(row -> !row.startsWith("#") && row.contains("%  " + verdict))
        .map(row -> row.substring(row.lastIndexOf("  ") + 2))
        .toList();
  }

  @Test
  void noiseIsNotReportedAndATenPercentRegressionIsWhateverTheRunsLengths() throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 20; trial++) {
      Path before = simulate(random, 1, 1);
      double length = 0.7 + 2 * random.nextDouble();

      assertThat(
              Footfall.output(
                  "diff", before, simulate(random, length, 1), "--by-share", "--fail-above", 0))
          .contains("no change beyond noise");
      String table = Footfall.output("diff", before, simulate(random, length, 1.1), "--by-share");
      assertThat(functionsCalled("slower", table)).as(table).containsExactly("f0");
      assertThat(functionsCalled("faster", table)).isEmpty();
    }
  }

  @Test
  void linesAreComparedOnTheirOwnWhenAskedFor() throws IOException {
    Path before = write("app;f (a.c:1) 5000\napp;f (a.c:2) 5000\napp;g (a.c:9) 5000\n");
    Path after = write("app;f (a.c:1) 5000\napp;f (a.c:2) 7000\napp;g (a.c:9) 5000\n");

    assertThat(functionsCalled("slower", Footfall.output("diff", before, after)))
        .containsExactly("f");
    assertThat(functionsCalled("slower", Footfall.output("diff", before, after, "--lines")))
        .containsExactly("f (a.c:2)");
  }

  @Test
  void aFewSamplesProveNothing() throws IOException {
    Path[] runs = {write("a;f 10\na;g 10\n"), write("a;f 16\na;g 8\n")};

    assertThat(Footfall.output("diff", runs[0], runs[1]))
        .startsWith("# cannot be judged: the runs have too few samples")
        .doesNotContain("no change", "noise", "slower");
    assertThat(Footfall.attempt("diff", runs[0], runs[1], "--fail-above", 2).status()).isEqualTo(2);
  }

  @Test
  void theGateComparesTheGrowthWithTheWholeProfile() throws IOException {
    Path before = write("app;main;hot 5000\napp;main;rest 5000\n");
    Path after = write("app;main;hot 6000\napp;main;rest 5000\n");

    Run closed = Footfall.attempt("diff", before, after, "--fail-above", "9%");
    assertThat(closed.status()).isEqualTo(1);
    assertThat(closed.err()).contains("more costly by 10.00%, most of all in hot");
    assertThat(Footfall.attempt("diff", before, after, "--fail-above", 11).status()).isZero();
    assertThat(Footfall.attempt("diff", after, before, "--fail-above", 1).status()).isZero();
  }

  @Test
  void aChangeThatAllFunctionsShareCountsUnlessSharesAreCompared() throws IOException {
    Path before = write("app;f 5000\napp;g 3000\n");
    Path after = write("app;f 9000\napp;g 5400\n");

    assertThat(Footfall.output("diff", before, after, "--by-share", "--format", "folded"))
        .isEqualTo("app;f 9000 9000\napp;g 5400 5400\n");
    assertThat(functionsCalled("slower", Footfall.output("diff", before, after)))
        .containsExactly("f", "g");
  }

  @Test
  void aSharedChangeThatTheMachineCouldExplainCountsOnlyWithoutNormalizing() throws IOException {
    Path before = write("app;f 5000\napp;g 3000\n");
    Path after = write("app;f 6000\napp;g 3600\n");

    assertThat(Footfall.output("diff", before, after, "--fail-above", 2))
        .contains("whether all changed alike cannot be judged", "+20.00% put down to the machine")
        .doesNotContain("no change");
    assertThat(functionsCalled("slower", Footfall.output("diff", before, after, "--no-normalize")))
        .containsExactly("f", "g");
  }

  @Test
  void functionsMatchAcrossBuildsAndJitRuns() throws IOException {
    Path before =
        write(
            "old;f.part.0;g_[i] 900\nold;A$$Lambda/0x00007f0011223344.run_[j] 800\nold;JS:sum /a/sum.js:3:14_[j] 700\nold;gone 5\n");
    Path after =
        write(
            "new;f;g.isra.0 900\nnew;A$$Lambda/0x00007f0055667788.run_[j] 800\nnew;JS:sum /b/sum.js:9:14_[j] 700\n");

    assertThat(Footfall.output("diff", before, after, "--format", "folded").lines())
        .containsExactly(
            "new;A$$Lambda.run_[j] 800 800",
            "new;JS:sum sum.js_[j] 700 700",
            "new;f;g 900 900",
            "new;gone 5 0");
  }

  @Test
  void aRecordingEqualsItsOwnPprof() {
    Path exported = directory.resolve("profile.pb.gz");
    Footfall.output("report", Example.INPUT, "-o", exported);

    assertThat(Footfall.output("diff", exported, Example.INPUT, "--format", "folded").lines())
        .isNotEmpty()
        .allMatch(line -> line.matches(".* (\\d+) \\1"));
  }
}

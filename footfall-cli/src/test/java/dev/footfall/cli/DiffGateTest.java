package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code diff --fail-above}: did the same work get more costly, and where? */
class DiffGateTest {
  private static final int EXIT_RECORD = 4;

  @TempDir Path directory;

  private Path run(String... stacks) throws IOException {
    return Files.write(Files.createTempFile(directory, "run", ".folded"), List.of(stacks));
  }

  private static Run gate(Object... arguments) {
    return Footfall.attempt("diff", "--fail-above", 2, List.of(arguments));
  }

  private static String assertPasses(Run run) {
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }

  private static String assertFails(Run run, String cause) {
    assertThat(run.status()).as(run.out() + run.err()).isEqualTo(1);
    assertThat(run.err()).as(run.out()).contains(cause);
    return run.out();
  }

  /** Many small functions under one caller, with counting noise. */
  private static List<String> spread(Random random, String caller, int functions, double samples) {
    List<String> stacks = new ArrayList<>();
    for (int i = 0; i < functions; i++) {
      double mean = samples / functions;
      long count = Math.round(mean + Math.sqrt(mean) * random.nextGaussian());
      stacks.add(caller + ";" + caller.replaceAll(".*;", "") + i + " " + Math.max(0, count));
    }
    return stacks;
  }

  private Path javaRun(Random random, double query, double compiling, double faults)
      throws IOException {
    List<String> stacks = new ArrayList<>(spread(random, "java;serve;query", 60, query));
    stacks.addAll(spread(random, "java;serve;encode", 40, 2000));
    stacks.addAll(
        spread(random, "C2 CompilerThre;CompileBroker::compiler_thread_loop;opt", 50, compiling));
    stacks.add("GC Thread#0;evacuate 200");
    stacks.add("java;serve;page_fault_[k];clear_page_[k] " + Math.round(faults));
    return run(stacks.toArray(String[]::new));
  }

  @Test
  void theKernelsAndTheCompilersOwnNoiseIsNoRegression() throws IOException {
    Random random = new Random(1);
    String table =
        assertPasses(gate(javaRun(random, 3000, 4000, 200), javaRun(random, 3000, 4900, 520)));

    assertThat(table)
        .startsWith("# no change beyond noise")
        .containsPattern("noise +JIT compilers\n.* noise +collector\n.* noise +kernel")
        .containsPattern("would show about [0-9.]+% more in one function");
  }

  @Test
  void aGrowthBeyondTheKernelsNoiseIsOne() throws IOException {
    Random random = new Random(2);
    assertThat(
            assertFails(
                gate(javaRun(random, 3000, 4000, 200), javaRun(random, 3000, 4000, 2500)),
                "in serve"))
        .containsPattern("noise +program\n(.*\n)*.* slower +kernel");
  }

  @Test
  void aHeavierQueryFailsAHighLimitAlsoByShare() throws IOException {
    Random random = new Random(3);
    List<Path> runs = List.of(javaRun(random, 5000, 500, 200), javaRun(random, 9300, 500, 200));

    assertFails(Footfall.attempt("diff", runs, "--fail-above", 25), "in query");
    assertThat(
            assertFails(
                Footfall.attempt("diff", runs, "--by-share", "--fail-above", 25), "in query"))
        .contains("compared by share");
  }

  @Test
  void aRenamedFunctionPasses() throws IOException {
    Path before = run("a;main;parse 3000", "a;main;walk;visit 2000", "a;main;rest 5000");

    assertThat(
            assertPasses(
                gate(
                    before, run("a;main;read 3100", "a;main;walk;visit 2000", "a;main;rest 5000"))))
        .startsWith("# cost moved between functions");
    assertPasses(
        gate(before, run("a;main;parse 3300", "a;main;tour;visit 2200", "a;main;rest 5500")));
    assertPasses(gate(before, run("a;x;y 3000", "a;x;z 7100")));
    assertFails(
        gate(before, run("a;main;read 4500", "a;main;walk;visit 2000", "a;main;rest 5000")),
        "in read");
  }

  @Test
  void aHelperThatIsNoLongerInlinedPasses() throws IOException {
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      before.add("a;f" + i + " 400");
      after.addAll(List.of("a;f" + i + " 360", "a;f" + i + ";helper 40"));
    }
    Path[] runs = {run(before.toArray(String[]::new)), run(after.toArray(String[]::new))};

    assertPasses(gate(runs[0], runs[1]));
    assertPasses(gate(runs[1], runs[0]));
  }

  @Test
  void twiceTheWorkFails() throws IOException {
    assertFails(
        gate(run("a;f 500", "a;g 300", "a;h 200"), run("a;f 1000", "a;g 600", "a;h 400")),
        "more costly by 100.00%");
  }

  @Test
  void theOneHotFunctionTakingThreeTimesAsLongFails() throws IOException {
    assertFails(gate(run("a;hot 940", "a;rest 60"), run("a;hot 2820", "a;rest 60")), "in hot");
    assertFails(gate(run("a;hot 1000"), run("a;hot 3000")), "200.00%, most of all in hot");
  }

  @Test
  void whenTwoOfThreeFunctionsGrowTheThirdIsNotFaster() throws IOException {
    Path before = run("a;f 3000", "a;g 3000", "a;h 3000");
    for (int grown : List.of(6000, 3750)) {
      assertThat(
              assertFails(gate(before, run("a;f " + grown, "a;g " + grown, "a;h 3000")), "costly"))
          .contains("2 functions slower, 0 faster")
          .containsPattern("noise +h\n");
    }
  }

  @Test
  void realDifferencesAreNotTakenForTheMachines() throws IOException {
    Random random = new Random(4);
    List<String> before = new ArrayList<>(List.of("a;grown 317"));
    List<String> after = new ArrayList<>(List.of("a;grown 790"));
    for (int i = 0; i < 20; i++) {
      before.add("a;f" + i + " 400");
      after.add("a;f" + i + " " + Math.round(400 * Math.exp(0.5 * random.nextGaussian())));
    }

    assertThat(
            Footfall.output(
                "diff", run(before.toArray(String[]::new)), run(after.toArray(String[]::new))))
        .containsPattern("slower +grown\n");
  }

  @Test
  void troubleHasAnotherStatusThanARegression() throws IOException {
    Path good = run("a;f 5000");
    Path missing = directory.resolve("missing");
    for (List<?> arguments :
        List.<List<?>>of(
            List.of(good, missing),
            List.of(good, run("no profile")),
            List.of(good, good, "-o", missing.resolve("diff.md")),
            List.of(good),
            List.of(good, good, "--unknown"),
            List.of(good, "--after", good),
            List.of("--before", good),
            List.of(good, good, "--work-before", 5),
            List.of(good, good, "--work-before", 5, "--work-after", "5,6"),
            List.of(good, good, "--work-before", 0, "--work-after", 5))) {
      Run run = gate(arguments);
      assertThat(run.status()).as("%s", arguments).isEqualTo(2);
      assertThat(run.err()).contains("footfall: error:").doesNotContain("internal error");
    }
  }

  @Test
  void costIsComparedForEachUnitOfWork() throws IOException {
    Path before = run("a;f 6000", "a;g 4000");
    Path busier = run("a;f 12000", "a;g 8000");

    assertThat(assertPasses(gate(before, busier, "--work-before", 50, "--work-after", 100)))
        .contains("compared by cost for each unit of work");
    assertFails(gate(before, before, "--work-before", 100, "--work-after", 50), "by 100.00%");
    assertPasses(
        gate(
            "--before",
            before,
            busier,
            "--after",
            busier,
            before,
            "--work-before",
            "1,2",
            "--work-after",
            "2,1"));
  }

  @Test
  void repeatedRunsShowASmallSharedGrowthAndExcuseAnUnsteadyFunction() throws IOException {
    List<Path> steady = new ArrayList<>();
    List<Path> slower = new ArrayList<>();
    List<Path> unsteady = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      steady.add(run("a;f " + (6001 + 20 * i), "a;g 4001"));
      slower.add(run("a;f " + (6901 + 20 * i), "a;g 4601"));
      unsteady.add(run("a;f " + (i == 0 ? 9001 : 6001), "a;g 4001"));
    }

    assertFails(gate("--before", steady, "--after", slower), "more costly by 14.");
    assertPasses(gate("--before", steady, "--after", unsteady));
  }

  @Test
  void waitsAreJudgedApartFromTheWaitForACpu() throws IOException {
    Path before =
        run("a;work 3000", "a;save;[off-cpu: disk] 3000", "a;work;[off-cpu: runnable] 300");

    assertPasses(
        gate(
            before,
            run("a;work 3000", "a;save;[off-cpu: disk] 3000", "a;work;[off-cpu: runnable] 3000")));
    assertFails(
        gate(
            before,
            run("a;work 3000", "a;save;[off-cpu: disk] 6000", "a;work;[off-cpu: runnable] 300")),
        "in save");
  }

  private Path recording(int samples, boolean ends) throws IOException {
    RawRecording recording =
        new RawRecording().comm(1, 1, "server", true).mmap(1, 2, 0x1000, 0x1000, 0, "/server");
    for (int i = 0; i < samples; i++) {
      recording.sample(1, 1000 + 1000L * i, 0x1008);
    }
    if (ends) {
      recording.sideband(
          EXIT_RECORD, 0, 1, 1L << 40, body -> RawRecording.words(body, 1, 1, 1L << 40));
    }
    return recording.writeTo(directory.resolve(samples + "-" + ends));
  }

  @Test
  void recordingsOfAServiceThatRanOnAreComparedByShare() throws IOException {
    assertThat(assertFails(gate(recording(1000, true), recording(3000, true)), "by 200.00%"))
        .contains("compared as the same work");

    Run excerpts = gate(recording(1000, false), recording(3000, false));
    assertThat(assertPasses(excerpts))
        .contains("compared by share", "nothing that all functions share");
    assertThat(excerpts.err()).contains("--work-before");
  }

  @Test
  void markdownIsShortAndKeepsNamesAsText() throws IOException {
    Path file = directory.resolve("diff.md");
    String name = "operator|<img src=x>`*";
    gate(
        run("a;" + name + " 3000", "a;g 5000"), run("a;" + name + " 5000", "a;g 5000"), "-o", file);

    assertThat(Files.readAllLines(file))
        .startsWith(
            "**footfall: more costly by 25.00%, most of all in operator\\|\\<img src=x>\\`\\***")
        .contains("| `operator\\|<img src=x>'*` | 37.50% | 62.50% | +25.00% | slower |")
        .hasSizeLessThan(15);
  }
}

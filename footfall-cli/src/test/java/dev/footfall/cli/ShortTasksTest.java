package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.linux.Tasks;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads and processes that end early, the main thread among them. */
@Timeout(120)
class ShortTasksTest {
  @TempDir static Path directory;
  private static Path program;
  private static Path recording;

  @BeforeAll
  static void compile() {
    Tools.assumeRecording();
    program = directory.resolve("brief");
    recording = directory.resolve("perf.data");
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O2",
        "-pthread",
        Project.fixture("record/brief.c"),
        "-o",
        program);
  }

  private static Run record(Object... arguments) {
    return Run.attempt(
        directory, Footfall.process(), "record", "-o", recording, List.of(arguments));
  }

  @ParameterizedTest
  @CsvSource({"threads,cpu-clock,fp", "threads,cpu-clock:u,dwarf", "processes,cpu-clock:u,fp"})
  void tasksThatLiveLessThanAPeriodGetTheirShareAtTheAskedRate(
      String tasks, String event, String callers) {
    Run run = record("-e", event, "--call-graph", callers, "--", program, tasks, 1200, 300_000);

    assertThat(run.err()).doesNotContain("not sampled");
    Map<String, Long> samples = Footfall.leaves(recording, "--weight", "samples");
    assertThat((double) samples.get("task_work") / samples.get("main_work"))
        .as("%s", samples)
        .isBetween(0.75, 1.3);
    String periods =
        Run.output(directory, Tools.require("perf"), "script", "-i", recording, "-F", "period");
    assertThat(periods.lines().map(String::strip).filter(line -> !line.isEmpty()).distinct())
        .containsExactly("1001001");
  }

  @Test
  void aGapIsToldWithItsCure() {
    assertThat(
            record("-e", "cpu-clock", "-c", 2_000_000, "--", program, "threads", 600, 300_000)
                .err())
        .contains("CPU time was not sampled", "use -F in place of -c");
  }

  @Test
  void timeInTheKernelIsNoGapInUserSamples() {
    assertThat(
            record(
                    "-e",
                    "cpu-clock:u",
                    "--",
                    "dd",
                    "if=/dev/urandom",
                    "of=/dev/null",
                    "bs=1M",
                    "count=100")
                .err())
        .contains("wrote")
        .doesNotContain("not sampled");
  }

  @Test
  void aProcessIsAttachedToAndNamedAfterItsMainThreadHasExited() throws InterruptedException {
    try (Detached target = Detached.start(program, "outlived", 1, 100_000_000_000L)) {
      while (Tasks.livingThread(target.pid()) == target.pid()) {
        Thread.sleep(5);
      }
      assertThat(record("-p", target.pid(), "--duration", "0.3").err()).doesNotContain("warning");
    }
    assertThat(Footfall.leaves(recording)).containsKey("task_work");
  }

  @ParameterizedTest
  @CsvSource({"-30", "100000"})
  void emulatedBranchesAreNamedInATimeNamespace(int offset) {
    List<Object> shifted =
        List.of(Tools.require("unshare"), "--time", "--fork", "--monotonic=" + offset);
    assumeTrue(
        Run.attempt(directory, shifted, "true").status() == 0, "cannot make a time namespace");

    Run.output(
        directory,
        shifted,
        Footfall.process(),
        "record",
        "--branches",
        "-F",
        500,
        "-o",
        recording,
        "--",
        program,
        "threads",
        1,
        100_000_000);

    assertThat(Footfall.leaves(recording)).containsKeys("task_work", "main_work");
  }
}

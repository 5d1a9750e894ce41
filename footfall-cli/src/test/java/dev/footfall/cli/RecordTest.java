package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a recording holds, and how bad input is met. */
class RecordTest {
  private static final int ROUNDS = 500;

  @TempDir static Path built;
  @TempDir Path directory;
  private static Path perf;
  private static Path split;

  @BeforeAll
  static void build() {
    perf = Tools.unprivilegedPerf();
    split = built.resolve("split");
    Path source = Project.fixture("record/split.c");
    Run.output(built, Tools.require("gcc"), "-O2", "-g", "-pthread", source, "-o", split);
  }

  @Test
  void perfCountsWhatWeCountAndTheSplitIsThreeToOne() {
    for (String callGraph : List.of("fp", "dwarf")) {
      Path file = directory.resolve(callGraph + ".data");
      Footfall.output("record", "-F", 4000, "--call-graph", callGraph, "-o", file, split, ROUNDS);

      Map<String, Long> ours = Footfall.leaves(file, "--no-inline");
      Map<String, Long> perfs = new TreeMap<>();
      Run.output(directory, perf, "script", "-i", file, "-G", "-F", "ip,sym")
          .lines()
          .forEach(line -> perfs.merge(line.strip().split(" ", 2)[1], 1L, Long::sum));
      assertThat(perfs)
          .containsEntry("heavy", ours.get("heavy"))
          .containsEntry("light", ours.get("light"));
      assertThat(sum(perfs)).isEqualTo(sum(ours));
      assertSplit(file);
    }
  }

  @Test
  void whatLiesAboveAThreadsStackIsNotRecorded() {
    Path program = directory.resolve("neighbour");
    Run.output(
        directory, "gcc", "-O2", "-pthread", Project.fixture("record/neighbour.c"), "-o", program);
    Path ours = directory.resolve("ours.data");
    Path perfs = directory.resolve("perfs.data");
    List<Object> options =
        List.of("record", "-e", "cpu-clock:u", "-F", 999, "--call-graph", "dwarf,16384");
    Footfall.output(options, "-z0", "-o", ours, program);
    Run.output(directory, perf, options, "-N", "-o", perfs, program);

    assertThat(perfs).content(ISO_8859_1).contains("above the stack!");
    assertThat(ours).content(ISO_8859_1).doesNotContain("above the stack!");
    assertThat(Footfall.folded(ours).keySet())
        .filteredOn(stack -> stack.endsWith(";work"))
        .isNotEmpty()
        .noneMatch(stack -> stack.contains("[truncated]") || stack.contains("[unwinding failed]"));
    assertThat(Run.output(directory, perf, "script", "-i", ours, "-F", "ip,sym"))
        .containsPattern("work\\s+\\w+ start_thread");
  }

  @Test
  void perfFindsTheBuildIdsAndTheMonotonicClock() {
    Path file = directory.resolve("perf.data");
    Footfall.output("record", "-o", file, split, 10);

    String notes = Run.output(directory, Tools.require("readelf"), "-n", split);
    String buildId = notes.replaceAll("(?s).*Build ID: (\\w+).*", "$1");
    assertThat(Run.output(directory, perf, "buildid-list", "-i", file))
        .contains(buildId + " " + split);
    assertThat(Run.output(directory, perf, "report", "--header-only", "-i", file))
        .contains("clockid: monotonic");
  }

  @Test
  void anOrdinaryUserGetsTheSameSplit() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give up privileges");
    assumeTrue(
        Run.output(directory, "cat", "/proc/sys/kernel/perf_event_paranoid").strip().equals("2"),
        "kernel.perf_event_paranoid is not 2");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    // It keeps only the right to read files, since the class path may be in root's home.
    List<Object> nobody =
        List.of(
            Tools.require("setpriv"),
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--inh-caps=+dac_read_search",
            "--ambient-caps=+dac_read_search");
    Path program = Files.copy(split, directory.resolve("split"));
    Run.output(
        directory,
        nobody,
        Footfall.process(),
        "record",
        "-F",
        4000,
        "--call-graph",
        "dwarf",
        program,
        ROUNDS);

    Path file = directory.resolve("perf.data");
    assertThat(open(file).events().getFirst().name()).endsWith(":u");
    assertSplit(file);
  }

  @Test
  void aRunningProcessIsRecordedWithItsChildrenAndTheThreadsThatTheyStartLater() throws Exception {
    Path file = directory.resolve("perf.data");
    String script = "\"$0\" " + ROUNDS + " wait; true";
    Process shell = new ProcessBuilder("sh", "-c", script, split.toString()).start();
    try {
      Waiting.until(() -> shell.children().anyMatch(child -> isSplit(child.info())));
      Thread starter =
          Thread.ofPlatform()
              .start(() -> {
                Waiting.until(() -> Files.exists(file));
                Waiting.close(shell.getOutputStream());
              });
      Footfall.output("record", "-F", 4000, "--call-graph", "dwarf", "-o", file, "-p", shell.pid());
      starter.join();
    } finally {
      shell.destroy();
    }
    assertSplit(file);
    assertThat(Run.output(directory, perf, "script", "-i", file, "-F", "ip,sym", "--no-inline"))
        .as("what perf unwinds")
        .contains("start_thread");
  }

  @Test
  void severalEventsAreToldApart() {
    Path file = directory.resolve("perf.data");
    Footfall.output("record", "-e", "task-clock:u,faults:u", "-c", 1, "-o", file, "true");

    Map<String, Long> perfs = new TreeMap<>();
    Run.output(directory, perf, "script", "-i", file, "-G", "-F", "event")
        .lines()
        .forEach(line -> perfs.merge(line.strip(), 1L, Long::sum));
    assertThat(perfs.get("faults:u:"))
        .isGreaterThan(10)
        .isEqualTo(sum(Footfall.folded(file, "--event", "faults:u")));
  }

  @Test
  void theDurationEndsACommandButNotAProcessThatWasRunning() throws IOException {
    Path file = directory.resolve("perf.data");
    Footfall.output("record", "-d", "100ms", "-o", file, "sleep", 1000);

    Process sleeper = new ProcessBuilder("sleep", "1000").start();
    try {
      Footfall.output("record", "--duration", 0.1, "-o", file, "-p", sleeper.pid());
      assertThat(sleeper.isAlive()).isTrue();
    } finally {
      sleeper.destroy();
    }
  }

  @Test
  void theExitStatusIsPassedOn() {
    Path file = directory.resolve("perf.data");
    assertThat(Footfall.attempt("record", "-o", file, "sh", "-c", "exit 7").status()).isEqualTo(7);
    assertThat(Footfall.attempt("record", "-o", file, "sh", "-c", "kill -9 $$").status())
        .isEqualTo(Signal.KILL.exitStatus());
  }

  @Test
  void anOlderRecordingIsKeptAndNotDisturbedByAFailure() throws IOException {
    Path file = Files.writeString(directory.resolve("perf.data"), "older");
    Path noProgram = Files.write(directory.resolve("no-program"), new byte[] {1, 2, 3});
    Files.setPosixFilePermissions(noProgram, PosixFilePermissions.fromString("rwx------"));

    assertFails("no-such-command: command not found", "-o", file, "no-such-command");
    assertFails("not an executable format", "-o", file, noProgram);
    assertFails("permission denied", "-o", file, Project.fixture("record/split.c"));
    assertFails("unknown event 'cylces'", "-o", file, "-e", "cylces", "true");
    assertFails("there is no PMU 'none'", "-o", file, "-e", "none/event=1,umask=2/", "true");
    assertFails("cannot record", "-o", file, "-e", "software/config=999/", "true");
    assertFails("no such process", "-o", file, "-p", Integer.MAX_VALUE);
    assertThat(file).hasContent("older");
    assertThat(directory.resolve("perf.data.old")).doesNotExist();

    Footfall.output("record", "-o", file, "true");
    assertThat(directory.resolve("perf.data.old")).hasContent("older");
  }

  @Test
  void aCommandDoesNotRunIfItsRecordingCannotBeWritten() {
    Path mark = directory.resolve("mark");
    assertFails("missing", "-o", directory.resolve("missing/perf.data"), "touch", mark);
    assertThat(mark).doesNotExist();
  }

  @Test
  void whenTheFileCannotGrowTheCommandRunsOnAndTheSamplesSoFarCanBeRead() {
    // The file takes a whole round, since any CPU's ring may hold the program's mapping.
    Run run =
        Run.attempt(
            directory,
            List.of("sh", "-c", "ulimit -Sf 32; exec \"$@\"", "sh"),
            Footfall.process(),
            List.of(
                "record", "-F", 4000, "sh", "-c", "\"$0\" " + 4 * ROUNDS + "; echo ended", split));

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).containsPattern("(?i)error: perf.data: .*too large");
    assertThat(run.out()).isEqualTo("ended\n");
    assertThat(Footfall.leaves(directory.resolve("perf.data"), "--no-inline")).containsKey("heavy");
  }

  @Test
  void lostSamplesAreReportedAndKeptInTheFile() {
    Path file = directory.resolve("perf.data");
    // Not one of these samples fits the ring.
    Run run =
        Footfall.attempt("record", "-m", 1, "--call-graph", "dwarf,65528", "-o", file, split, 50);

    assumeTrue(open(file).census().samples() == 0, "a page holds a whole sample");
    assertThat(open(file).census().lost()).isPositive();
    assertThat(run.err()).contains("warning: lost " + open(file).census().lost() + " samples");
  }

  @Test
  void wrongUsageIsRefusedBeforeAnythingRuns() {
    for (String line :
        List.of(
            "-F 99",
            "-p 1 true",
            "-F 0 true",
            "-d soon true",
            "-o - --switch-output 1s true",
            "--call-graph dwarf,70000 true",
            "--call-graph guess true")) {
      assertThat(Footfall.attempt("record", List.of(line.split(" "))).status())
          .as(line)
          .isEqualTo(2);
    }
  }

  private static void assertFails(String message, Object... args) {
    Run run = Footfall.attempt("record", List.of(args));
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains(message).hasLineCount(1);
  }

  private static void assertSplit(Path file) {
    Map<String, Long> leaves = Footfall.leaves(file, "--no-inline");
    double heavy = leaves.get("heavy");
    assertThat(heavy / (heavy + leaves.get("light"))).isCloseTo(0.75, within(0.05));
    String script =
        Run.output(built, perf, "script", "-f", "-i", file, "-G", "-F", "pid,tid,ip,sym");
    List<String> threads =
        script
            .lines()
            .filter(line -> line.endsWith("heavy"))
            .map(line -> line.strip().split(" ", 2)[0])
            .distinct()
            .toList();
    assertThat(threads).hasSize(6);
  }

  private static boolean isSplit(ProcessHandle.Info process) {
    return process.command().orElse("").endsWith("split");
  }

  private static PerfData open(Path file) {
    return PerfData.open(file, new Diagnostics());
  }

  private static long sum(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}

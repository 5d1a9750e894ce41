package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Signal;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingSession;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(120)
class EmulatedBranchesTest {
  @TempDir static Path programs;
  @TempDir Path directory;

  private static Path subject;
  private static Path without;

  @BeforeAll
  static void compile() {
    assumeFalse(Events.hasBranchStacks(), "this machine has branch hardware");
    subject = compile("gcc", "branches/subject.c", "-pthread");
    without = compile("gcc", "branches/without.c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"epoll", "epoll-blocked", "read", "signals"})
  void theTargetSeesNoInterruptedCallAndLosesNoSignal(String mode) {
    Tools.recordingPerf();
    Run run = Run.attempt(directory, Footfall.process(), record(2000), "--", subject, mode, 1.5);

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(figure(run.err(), "([0-9,]+) bursts")).isGreaterThan(10);
    assertThat(run.err()).doesNotContain("could not wait for user mode");
  }

  @Test
  void withoutATimerAnInterruptedCallIsMadeAgain() {
    Run run =
        Run.attempt(
            directory,
            without,
            "perf_event_open",
            Footfall.process(),
            record(2000),
            "--",
            subject,
            "epoll",
            0.6);

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(figure(run.err(), "([0-9,]+) stops")).isGreaterThan(10);
  }

  @Test
  void aTargetThatCollectsItsSignalsFindsNone() {
    Tools.recordingPerf();
    Path collector = compile("gcc", "branches/collector.c");
    Run run = Run.attempt(directory, Footfall.process(), record(2000), "--", collector);

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(figure(run.err(), "([0-9,]+) bursts")).isGreaterThan(10);
  }

  @Test
  void threadsAndChildrenAreSampledByTheirCpuTime() {
    Footfall.output(record(400), "--", subject, "family", 1.5);

    Map<String, Long> samples = new TreeMap<>();
    Footfall.folded(recording())
        .forEach((stack, count) -> samples.merge(stack.split(";", 2)[0], count, Long::sum));
    double heavy = samples.get("heavy");
    assertThat(samples).doesNotContainKey("asleep");
    assertThat(samples.get("light") / heavy).as("%s", samples).isCloseTo(1 / 3.0, within(0.15));
    assertThat(samples.get("child") / heavy).as("%s", samples).isCloseTo(1 / 2.0, within(0.2));
  }

  @Test
  void jobControlWorksAndTheTargetOutlivesAKilledRecorder() throws Exception {
    try (Detached target = Detached.start(subject, "work", 1000)) {
      List<String> command = Run.words(Footfall.process(), record(5000), "-z0", "-p", target.pid());
      Process recorder = new ProcessBuilder(command).start();
      try {
        while (!Files.exists(recording()) || Files.size(recording()) < 200_000) {
          assertThat(recorder.isAlive()).isTrue();
          target.awaitCpuTime(Duration.ofMillis(20));
        }
        for (int i = 0; i < 10; i++) {
          stopAndContinue(target);
        }
      } finally {
        Signal.KILL.sendTo((int) recorder.pid());
        recorder.waitFor();
      }
      target.awaitCpuTime(Duration.ofMillis(100));
      assertThat(status(target, "TracerPid")).isEqualTo("0");
    }
  }

  @Test
  void vtableSharesAreTheTrueOnes() {
    Path shapes = compile("clang++-19", "pgo/shapes.cpp", "-fdebug-info-for-profiling");

    String calls =
        Footfall.output(
            "pgo",
            "--binary",
            shapes,
            "--format",
            "virtual-calls",
            "-F",
            500,
            "--",
            shapes,
            150_000);

    // The program's generator makes 893, 91 and 16 of them.
    assertThat(figure(calls, "([0-9.]+)% +Square")).isCloseTo(89.3, within(3.0));
    assertThat(figure(calls, "([0-9.]+)% +Circle")).isCloseTo(9.1, within(3.0));
    assertThat(figure(calls, "([0-9.]+)% +Tri")).isCloseTo(1.6, within(1.0));
  }

  @Test
  void llvmProfgenAndPerf2boltReadTheRecording() throws IOException {
    Tools.require("perf");
    Path shapes = compile("clang++-19", "pgo/shapes.cpp", "-fdebug-info-for-profiling");
    // With callers, llvm-profgen would count contexts, and leave out samples in prologues.
    Footfall.output(record(300), "--call-graph", "none", "--", shapes, 60_000);

    String ours =
        Footfall.output(
            "pgo", recording(), "--binary", shapes, "--format", "llvm-text", "--no-vtables");
    Run.output(
        directory,
        Tools.llvm("llvm-profgen"),
        "--binary",
        shapes,
        "--perfdata",
        recording(),
        "--format=text",
        "--output=theirs");
    Run.output(
        directory,
        Tools.installed("/usr/lib/llvm-19/bin/perf2bolt"),
        shapes,
        "-p",
        recording(),
        "-o",
        "fdata");

    assertThat(ours)
        .contains("_Z5totalPP5Shapei")
        .isEqualTo(Files.readString(directory.resolve("theirs")));
    assertThat(directory.resolve("fdata")).content().contains("_ZNK6Square4areaEl");
  }

  @Test
  void nearlyAllOfSqlitesBurstsReachFullLengthInItsSharedLibrary() {
    Path library = Tools.installed("/usr/lib/x86_64-linux-gnu/libsqlite3.so.0");
    Path sqlite = compile("gcc", "sqlite/sqlbench.c", "-I", Tools.installed("sqlite"), library);

    Run run = Footfall.attempt(record(300), "--", sqlite, 20_000, 1, 5);

    assertThat(figure(run.err(), "([0-9.]+)% at full length")).isGreaterThan(90);
    assertThat(Footfall.leaves(recording())).containsKey("sqlite3VdbeExec");
  }

  @Test
  void theLibraryRecordsACommandToItsEndButNotItsOwnJvm() throws InterruptedException {
    ProfileRecorder recorder = new ProfileRecorder().branches(true).slowdown(50);
    try (RecordingSession recording =
        recorder.launch(Run.words(subject, "work", 0.5), recording())) {
      assertThat(recording.await().samples()).isGreaterThan(10);
      assertThat(recording.awaitExitStatus()).isZero();
    }
    assertThatThrownBy(() -> recorder.attachSelf(recording())).hasMessageContaining("for itself");
  }

  @Test
  void itWorksWherePerfEventsAreForbidden() {
    Run run =
        Run.attempt(
            directory,
            without,
            "perf_event_open",
            Footfall.process(),
            record(500),
            "--",
            subject,
            "work",
            0.6);

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(Footfall.folded(recording()).keySet())
        .anyMatch(stack -> stack.matches("subject;.*spin.*"));
  }

  @Test
  void aRefusedPtraceIsNamedWithItsCureBeforeTheCommandRuns() {
    Run run =
        Run.attempt(
            directory, without, "ptrace", Footfall.process(), record(1), "--", "echo", "ran");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("needs ptrace").containsAnyOf("SYS_PTRACE", "ptrace_scope");
  }

  private void stopAndContinue(Detached target) throws InterruptedException {
    Run.output(directory, "sh", "-c", "kill -STOP " + target.pid());
    while (!status(target, "State").startsWith("T")) {
      Thread.sleep(5);
    }
    Duration before = target.cpuTime();
    Thread.sleep(40);
    assertThat(target.cpuTime().minus(before)).isLessThanOrEqualTo(Duration.ofMillis(10));
    Run.output(directory, "sh", "-c", "kill -CONT " + target.pid());
    target.awaitCpuTime(Duration.ofMillis(20));
  }

  private static String status(Detached target, String key) {
    return KernelFiles.field("/proc/" + target.pid() + "/status", key);
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }

  private List<Object> record(int hertz) {
    return List.of("record", "--branches", "-F", hertz, "-o", recording());
  }

  private static double figure(String text, String pattern) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as(text).isTrue();
    return Double.parseDouble(match.group(1).replace(",", ""));
  }

  private static Path compile(String compiler, String source, Object... flags) {
    Path program = programs.resolve(source.replaceAll(".*/|\\..*", ""));
    Run.output(
        programs,
        Tools.require(compiler),
        "-O2",
        "-g",
        Project.fixture(source),
        List.of(flags),
        "-o",
        program);
    return program;
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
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
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals and job control reach a program as they would if its threads were never stopped. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(180)
class StopSignalsTest {
  @TempDir static Path directory;

  @BeforeAll
  static void compile() {
    Tools.assumeRecording();
    assumeFalse(Events.hasBranchStacks(), "this machine has branch hardware");
    Path source = Project.fixture("branches/signals.c");
    Run.output(directory, Tools.require("gcc"), "-O2", "-pthread", source, "-o", "signals");
  }

  /** The program counts what was lost, made up, out of order, or ran while it was to stand. */
  @ParameterizedTest
  @ValueSource(strings = {"continues", "queue", "job", "exec"})
  void nothingGoesWrongUnderAHailOf(String mode) throws InterruptedException {
    String script = "cd \"$0\" && exec ./signals \"$1\" 0.4 >\"$1.out\"";
    try (RecordingSession session =
        recorder().launch(List.of("sh", "-c", script, directory.toString(), mode), file())) {
      assertThat(session.awaitExitStatus()).isZero();
      assertThat(session.await().samples()).isGreaterThan(10);
    }
    assertThat(directory.resolve(mode + ".out")).hasContent("0");
  }

  @Test
  void aStoppedProcessStaysSoAndIsSampledOnceItRuns() {
    try (Detached target = Detached.start("sh", "-c", "while :; do :; done")) {
      stop(target);
      Duration before = target.cpuTime();
      assertThat(recorder().attach(target.pid(), file()).stop().samples()).isZero();
      Waiting.until(() -> isStopped(target));
      assertThat(target.cpuTime()).isEqualTo(before);

      try (RecordingSession session = recorder().attach(target.pid(), file())) {
        Signal.CONT.sendTo(target.pid());
        target.awaitCpuTime(Duration.ofMillis(200));
        stop(target);
        assertThat(session.stop().samples()).isPositive();
      }
      Waiting.until(() -> isStopped(target));
    }
  }

  @Test
  void aThreadThatRunsAnExecDoesNotLiveOnUnderItsOldId() throws InterruptedException {
    String script = "cd \"$0\"; ./signals exec 0.15 >/dev/null; sleep 0.5; true";
    List<String> command = List.of("sh", "-c", script, directory.toString());
    new ProfileRecorder().wall(true).launch(command, file()).await();

    Map<String, Long> lives = new HashMap<>();
    for (String line : Footfall.output("report", "--format", "folded", file()).lines().toList()) {
      lives.merge(
          line.split("[; ]", 2)[0],
          Long.valueOf(line.substring(line.lastIndexOf(' ') + 1)),
          Long::sum);
    }
    long whileItRan = lives.get("sh") - lives.get("sleep");
    // It has three threads at most. After the first exec they are named for /proc/self/exe.
    assertThat(lives.get("signals") + lives.getOrDefault("exe", 0L)).isLessThan(4 * whileItRan);
  }

  private static void stop(Detached target) {
    Signal.STOP.sendTo(target.pid());
    Waiting.until(() -> isStopped(target));
  }

  private static boolean isStopped(Detached target) {
    return KernelFiles.field("/proc/" + target.pid() + "/status", "State").startsWith("T");
  }

  private static ProfileRecorder recorder() {
    return new ProfileRecorder().branches(true).frequency(2000);
  }

  private static Path file() {
    return directory.resolve("perf.data");
  }
}

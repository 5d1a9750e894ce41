package dev.footfall.cli;

import static dev.footfall.cli.Service.finishedFiles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever befalls the recorder, its files can be read and its target runs on. */
class RecorderFaultsTest {
  private static final int KILLS = 6;

  @TempDir static Path built;
  @TempDir Path directory;
  private static Path life;

  @BeforeAll
  static void build() {
    Tools.assumeRecording();
    life = Service.buildLife(built);
  }

  @Test
  void killedAtAnyMomentAlsoAsItSwitchesFiles() throws Exception {
    Random random = new Random(17);
    for (int kill = 0; kill < KILLS; kill++) {
      Path place = Files.createDirectory(directory.resolve("kill" + kill));
      try (Service service =
              new Service(
                  place,
                  Footfall.process(),
                  "record",
                  "--switch-output",
                  "3K",
                  life,
                  random.nextInt(1000));
          WatchService changes = FileSystems.getDefault().newWatchService()) {
        Waiting.until(() -> finishedFiles(place).size() >= 2);
        if (kill % 2 == 0) {
          // A switch begins with the renaming of the finished file.
          place.register(changes, StandardWatchEventKinds.ENTRY_CREATE);
          assertThat(changes.poll(1, TimeUnit.MINUTES)).isNotNull();
        }
        LockSupport.parkNanos(random.nextInt(kill % 2 == 0 ? 500_000 : 300_000_000));
        Signal.KILL.sendTo((int) service.process.pid());
        assertThat(Tasks.hasEnded(service.pid)).isFalse();
      }
      assertReadable(place);
    }
  }

  @Test
  void whatIsRecordedSoonSurvivesAKillAlsoAtALowRate() throws Exception {
    Path file = directory.resolve("perf.data");
    try (Service service =
        new Service(directory, Footfall.process(), "record", "-F", 99, life, 1)) {
      long moment = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(300);
      Waiting.until(() -> {
        long now = System.nanoTime();
        return now > moment && now - lastSampleOf(file) < TimeUnit.SECONDS.toNanos(1);
      });
      Signal.KILL.sendTo((int) service.process.pid());
    }
    assertThat(Perf.samplesBy("comm", file)).isNotEmpty();
  }

  @Test
  void theDiskFills() throws Exception {
    List<Object> ownMounts = List.of(Tools.require("unshare"), "-m", "sh", "-c");
    String mount = "mount -t tmpfs -o size=48k none small";
    Path small = Files.createDirectory(directory.resolve("small"));
    assumeTrue(
        Run.attempt(directory, ownMounts, mount).status() == 0, "cannot mount a file system");
    String script = mount + " && \"$@\"; echo status $? >&2; cp small/perf.data* .";

    try (Service service =
        new Service(
            directory,
            ownMounts,
            script,
            "sh",
            Footfall.process(),
            List.of(
                "record",
                "-F",
                4000,
                "--switch-output",
                "8K",
                "-o",
                small.resolve("perf.data"),
                life,
                2))) {
      Waiting.until(() -> says(service, "the command runs on"));
      assertThat(service.end()).containsOnlyDigits();
      assertThat(service.errors()).contains("perf.data: No space left", "status 1");
    }
    assertThat(finishedFiles(directory)).isNotEmpty();
    assertReadable(directory);
  }

  @Test
  void theTargetIsKilled() throws Exception {
    try (Service service =
        new Service(directory, Footfall.process(), "record", "--switch-output", "3K", life, 3)) {
      Waiting.until(() -> !finishedFiles(directory).isEmpty());
      Signal.KILL.sendTo(service.pid);
      assertThat(service.process.waitFor()).isEqualTo(Signal.KILL.exitStatus());
    }
    assertThat(directory.resolve("perf.data")).doesNotExist();
    assertReadable(directory);
  }

  @Test
  void theStreamsReaderLeaves() throws Exception {
    // The command's output, which goes to standard error, is swapped back.
    String script = "exec 3>&1; \"$@\" 2>&3 | head -c 2000 >/dev/null";
    try (Service service =
        new Service(
            directory,
            "sh",
            "-c",
            script,
            "sh",
            Footfall.process(),
            "record",
            "-o",
            "-",
            life,
            4)) {
      assertThat(service.process.inputReader().readLine()).contains("the command runs on");
      assertThat(service.end()).containsOnlyDigits();
    }
  }

  @Test
  void theStreamsReaderNeverReads() throws Exception {
    try (Service service = new Service(directory, life, 5)) {
      List<String> command =
          Run.words(Footfall.process(), "record", "-z0", "-F", 8000, "-o", "-", "-p", service.pid);
      Process recorder = new ProcessBuilder(command).start();
      try {
        Waiting.until(() -> isBlockedOnPipe((int) recorder.pid()));
        Signal.TERM.sendTo((int) recorder.pid());

        assertThat(recorder.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(recorder.errorReader().lines())
            .anyMatch(line -> line.contains("stopped reading"));
        assertThat(service.end()).containsOnlyDigits();
      } finally {
        recorder.destroyForcibly();
      }
    }
  }

  @Test
  void aTemporaryDirectoryThatCannotBeUsedCostsNothing() {
    List<Object> footfall =
        List.of("env", "TMPDIR=" + directory.resolve("none"), Footfall.process());

    assertThat(
            Run.attempt(directory, footfall, "record", "sh", "-c", "sleep 0.3 | " + life + " 6")
                .err())
        .doesNotContain("warning");
    assertThat(PerfData.open(directory.resolve("perf.data"), new Diagnostics()).census().records())
        .containsKey(RecordType.COMPRESSED);
    assertThat(Run.output(directory, footfall, "report")).contains("in_main");
  }

  private static void assertReadable(Path place) {
    for (Path file : finishedFiles(place)) {
      Diagnostics diagnostics = new Diagnostics();
      long samples = PerfData.open(file, diagnostics).census().samples();
      assertThat(diagnostics.texts()).as(file.toString()).isEmpty();
      assertThat(Perf.samplesBy("comm", file).values().stream().mapToLong(count -> count).sum())
          .isEqualTo(samples);
    }
    Path last = place.resolve("perf.data");
    if (Files.exists(last)) {
      assertThat(Footfall.folded(last).keySet())
          .allMatch(stack -> stack.matches("(life|orphan);.*"));
    }
  }

  private static long lastSampleOf(Path file) {
    long[] last = {0};
    PerfData.open(file, new Diagnostics())
        .forEachInTimeOrder(
            record -> last[0] = record.type() == RecordType.SAMPLE ? record.time() : last[0]);
    return last[0];
  }

  private static boolean isBlockedOnPipe(int pid) {
    return Tasks.threads(pid).stream()
        .map(tid -> KernelFiles.text("/proc/" + pid + "/task/" + tid + "/wchan"))
        .anyMatch(place -> place != null && place.contains("pipe_write"));
  }

  private static boolean says(Service service, String text) {
    try {
      return service.errors().contains(text);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}

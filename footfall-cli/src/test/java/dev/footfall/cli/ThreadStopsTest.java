package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.stops.Pace;
import dev.footfall.internal.capture.stops.StopUser;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.capture.stops.ThreadStops;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Signal;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stopping threads yields, and that their programs do not notice. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(180)
class ThreadStopsTest {
  @TempDir static Path programs;
  @TempDir Path directory;

  private static Path harm;
  private static Path crowd;
  private static Path nested;

  @BeforeAll
  static void compile() {
    assumeFalse(Events.hasBranchStacks(), "this machine has branch hardware");
    Tools.recordingPerf();
    harm = compile("harm");
    crowd = compile("crowd");
    nested = compile("nested");
  }

  @ParameterizedTest
  @ValueSource(strings = {"handlers", "shell", "debugger"})
  void noSignalStopOrTracerIsNoticed(String mode) {
    Run run = Run.attempt(directory, Footfall.process(), record(2000), harm, mode, 0.6);

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(bursts()).hasSizeGreaterThan(10);
  }

  @Test
  void aSetUserIdChildKeepsItsPrivilegeUnderARecorderThatHasNone() {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a file away");
    Path copy = directory.resolve("copy");
    Run.output(directory, "install", "-o", 65534, "-m", 4755, harm, copy);
    assumeTrue(Run.attempt(directory, copy, "privileged", 0).status() == 0, "mounted nosuid");

    Run run =
        Run.attempt(
            directory,
            List.of(Tools.require("setpriv"), "--bounding-set=-sys_ptrace,-setuid"),
            Footfall.process(),
            record(2000),
            List.of(harm, "set-id", 0.8, copy));

    assertThat(run.out()).as(run.err()).isEqualTo("0\n");
    assertThat(bursts()).hasSizeGreaterThan(10);
  }

  /** The bound leaves room for a busy machine. The benchmark {@code branches-rate} asks for 80%. */
  @ParameterizedTest
  @CsvSource({"threads, 16", "server, 8", "processes, 70"})
  void burstsDoNotCollapseInACrowd(String kind, int count) {
    Run run = Run.attempt(directory, Footfall.process(), record(200), crowd, kind, count, 1);

    double asked = 200 * Double.parseDouble(run.out());
    assertThat(bursts().size() / asked).as(run.err()).isBetween(0.35, 1.2);
  }

  @Test
  void callersAreThoseAtTheNewestBranchWithNoFramePointers() {
    Footfall.output(record(300), nested, 0.4);

    String samples =
        Run.output(directory, "perf", "script", "-i", recording(), "-F", "ip,sym,brstacksym");
    List<String> chains = new ArrayList<>();
    for (String sample : samples.split("\n\n", -1)) {
      List<String> functions = new ArrayList<>();
      sample.lines().filter(l -> l.startsWith("\t")).forEach(l -> functions.add(lastWord(l)));
      if (functions.contains("outer") && sample.contains("+0x")) {
        // The newest branch is first, as FROM/TO/...
        String target = sample.strip().lines().toList().getLast().split("/", -1)[1];
        assertThat(target).startsWith(functions.getFirst() + "+");
        assertThat(functions).last().isEqualTo("_start");
        chains.add(String.join("<", functions.subList(0, functions.indexOf("main"))));
      }
    }
    assertThat(chains)
        .hasSizeGreaterThan(20)
        .allMatch(chain -> chain.matches("((leaf<)?(left<|right<|left<right<))?outer"));
  }

  @Test
  void usersShareAStopAndOthersProcessesAreLeftAlone() throws Exception {
    try (Detached chosen = Detached.start(nested, 1000);
        Detached other = Detached.start(nested, 1000)) {
      Witness first = new Witness(chosen.pid());
      Witness second = new Witness(chosen.pid());
      try (ThreadStops stops = new ThreadStops(Pace.every(2_000_000), new Diagnostics())) {
        stops.add(first);
        stops.add(second);
        stops.follow(chosen.pid());
        stops.follow(other.pid());
        while (second.seen.size() < 20) {
          chosen.awaitCpuTime(Duration.ofMillis(20));
        }
      }
      assertThat(first.seen).containsExactlyInAnyOrderElementsOf(second.seen);
      assertThat(first.seen).allMatch(thread -> thread.tid() == chosen.pid());
      assertThat(first.states).allMatch(state -> state.startsWith("t"));
    }
  }

  @Test
  void aThreadThatIsStoppedWhenTheRecorderIsKilledRunsOn() throws Exception {
    try (Detached target = Detached.start(nested, 1000)) {
      String status = "/proc/" + target.pid() + "/status";
      List<String> command =
          Run.words(Footfall.process(), "record", "--branches", "-F", 5000, "-o", recording());
      Process recorder = new ProcessBuilder(Run.words(command, "-p", target.pid())).start();
      try {
        freezeWhileHolding(recorder, status);
      } finally {
        Signal.KILL.sendTo((int) recorder.pid());
        recorder.waitFor();
      }
      target.awaitCpuTime(Duration.ofMillis(50));
      assertThat(KernelFiles.field(status, "TracerPid")).isEqualTo("0");
    }
  }

  private void freezeWhileHolding(Process recorder, String status) throws InterruptedException {
    while (true) {
      assertThat(recorder.isAlive()).isTrue();
      if (isHeld(status)) {
        Run.output(directory, "sh", "-c", "kill -STOP " + recorder.pid());
        Thread.sleep(30);
        if (isHeld(status)) {
          return;
        }
        Run.output(directory, "sh", "-c", "kill -CONT " + recorder.pid());
      }
      Thread.sleep(1);
    }
  }

  private static boolean isHeld(String status) {
    return KernelFiles.field(status, "State").startsWith("t");
  }

  private static final class Witness implements StopUser {
    final Queue<StoppedThread> seen = new ConcurrentLinkedQueue<>();
    final Queue<String> states = new ConcurrentLinkedQueue<>();
    private final int wanted;

    Witness(int wanted) {
      this.wanted = wanted;
    }

    @Override
    public boolean wants(int pid) {
      return pid == wanted;
    }

    @Override
    public void visit(StoppedThread thread) {
      seen.add(thread);
      states.add(KernelFiles.field("/proc/" + thread.tid() + "/status", "State"));
    }
  }

  private List<String> bursts() {
    return Run.output(directory, "perf", "script", "-i", recording(), "-G", "-F", "event")
        .lines()
        .filter(line -> line.contains("cpu-clock"))
        .toList();
  }

  private static String lastWord(String line) {
    return line.substring(line.lastIndexOf(' ') + 1);
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }

  private List<Object> record(int hertz) {
    return List.of("record", "--branches", "-F", hertz, "-o", recording(), "--");
  }

  private static Path compile(String name) {
    Path program = programs.resolve(name);
    Path source = Project.fixture("branches/" + name + ".c");
    Run.output(programs, Tools.require("gcc"), "-O2", "-pthread", source, "-o", program);
    return program;
  }
}

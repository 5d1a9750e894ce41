package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The main jobs on Linux 5.10, and CPUs that come and go, which only a guest may make them do. */
@EnabledIfSystemProperty(named = "footfall.guest", matches = "all")
class OldKernelGuestTest {
  private static final String SECOND_CPU = "/sys/devices/system/cpu/cpu1/online";

  /** Under emulation the recorder may be many seconds behind, so this waits for its new events. */
  private static final String WORK_ON_NEW_CPU =
      ("events() { ls -l /proc/$PPID/fd | grep -c perf_event; }; before=$(events); echo 1 >"
              + SECOND_CPU)
          + "; while [ $(events) -le $before ]; do sleep 2; done; sleep 2; exec taskset -c 1 ./busy 4000";

  private static final String WORK = "busy;.*;main;work(;.*)?";

  /** At the default rate, a slow emulator would do little but take samples. */
  private static final List<String> RATE = List.of("-F", "99");

  @TempDir static Path directory;
  private static Guest guest;

  @BeforeAll
  static void boot() throws IOException {
    guest = Guest.boot(Guest.Machine.OLD_X86_64, directory);
    guest.compile("-O2 -g -DWORK=work", "machine/busy.c", "busy");
    assertThat(guest.output("uname -r")).startsWith("5.10.");
  }

  @AfterAll
  static void shutDown() {
    if (guest != null) {
      guest.close();
    }
  }

  @Test
  void aCommandHasWholeStacks() {
    Run run = succeed("record", RATE, "-o", "plain.data", "--", "./busy", 2000);

    assertThat(run.err()).doesNotContain("warning");
    assertThat(samplesOf(WORK, "plain.data")).isGreaterThan(20);
  }

  @Test
  void aJvmIsProfiled() throws IOException {
    Path source = Files.copy(Project.fixture("machine/Busy.java"), directory.resolve("Busy.java"));
    ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString());
    String start = "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp . Busy >/run/busy.out &";
    String pid = guest.output(start + " until [ -s /run/busy.out ]; do sleep 1; done; echo $!");
    try {
      succeed("profile", RATE, "-p", pid.strip(), "-d", 10, "-o", "java.folded");
    } finally {
      guest.output("kill -9 " + pid);
    }

    assertThat(directory.resolve("java.folded"))
        .content()
        .containsPattern(";JavaMain;.*;Busy\\.main[^;]*;Busy\\.javaLeaf");
  }

  @Test
  void waitsHaveTheirCallers() {
    guest.compile("-O2 -g", "record/waits.c", "waits");
    succeed("record", "--wall", "-o", "wall.data", "--", "sh", "-c", "sleep 15 | ./waits reasons");

    assertThat(stacksOf("wall.data").keySet())
        .anyMatch(stack -> stack.matches(".*;on_socket;read_from;.*\\[off-cpu: network]"))
        .anyMatch(stack -> stack.matches(".*;on_lock;.*\\[off-cpu: lock]"));
  }

  @Test
  void rootTakesTheDescriptorsThatItNeeds() {
    guest.compile("-O2 -g", "record/waits.c", "crowd");
    succeed("--version");
    String pid =
        guest
            .output(
                """
                prlimit --pid "$(cat /run/batch.pid)" --nofile=256
                sleep 3600 | ./crowd sleepers 150 >/run/crowd.out &
                until [ -s /run/crowd.out ]; do sleep 1; done
                echo $!
                """)
            .strip();
    try {
      succeed("record", RATE, "-p", pid, "-d", 1, "-o", "crowd.data");
    } finally {
      guest.output("kill -9 " + pid);
    }

    assertThat(
            succeed("record", "-o", "limit.data", "--", "sh", "-c", "test $(ulimit -Hn) = 256")
                .err())
        .doesNotContain("warning");
  }

  @Test
  void probesCountAndTimeExactly() {
    guest.compile("-O2 -g", "probes/values.c", "values");

    assertThat(succeed("probe", "values", "visit delta text", "app:round", "--", "./values").out())
        .containsPattern("10 +delta=-21 text=\"hello\"")
        .containsPattern("10 +arg1=4 .*arg3=42");
    assertThat(succeed("probe", "--latency", "values", "visit", "--", "./values").out())
        .containsPattern("latency of [1-9]\\d*0 calls");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--call-graph=auto", "--branches"})
  void aCpuThatComesOnlineIsRecorded(String option) {
    guest.output("echo 0 >" + SECOND_CPU);

    Run run = succeed("record", RATE, option, "-o", "late.data", "--", "sh", "-c", WORK_ON_NEW_CPU);

    assertThat(run.err()).contains("a CPU came online").doesNotContain("warning");
    assertThat(samplesOf(WORK, "late.data")).isGreaterThan(10);
  }

  @Test
  void aMachinesCpuIsRecordedAgainAfterItWasOffline() {
    String script = "echo 0 >" + SECOND_CPU + "; " + WORK_ON_NEW_CPU;

    succeed(List.of("profile", "-a", "-o", "all.folded"), List.of("--", "sh", "-c", script));

    assertThat(directory.resolve("all.folded")).content().containsPattern("busy;.*;main;work");
  }

  @Test
  void theLibraryRecordsTheMachine() {
    guest.output(
        """
        ./busy & trap "kill $!" EXIT
        java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED \\
          -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote \\
          -cp /opt/footfall/footfall.jar '%s'
        """
            .formatted(RecordMachine.class.getName()));

    assertThat(samplesOf(WORK, "library.data")).isGreaterThan(20);
  }

  static final class RecordMachine {
    static void main(String[] args) throws InterruptedException {
      ProfileRecorder recorder = new ProfileRecorder().duration(Duration.ofSeconds(8));
      recorder.attachMachine(Path.of("library.data")).await();
    }
  }

  private static Run succeed(Object... args) {
    Run run = guest.footfall(args);
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private static Map<String, Long> stacksOf(String name) {
    return Footfall.folded(directory.resolve(name), "--symfs", guest.root());
  }

  private static long samplesOf(String pattern, String name) {
    return stacksOf(name).entrySet().stream()
        .filter(stack -> stack.getKey().matches(pattern))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}

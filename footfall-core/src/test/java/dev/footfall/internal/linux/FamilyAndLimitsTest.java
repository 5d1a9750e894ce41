package dev.footfall.internal.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Detached;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class FamilyAndLimitsTest {
  @Test
  void childrenAreFoundWhereTheKernelDoesNotListThem() {
    try (Detached child = Detached.start("sleep", 1000)) {
      int shell = (int) child.shell().pid();

      assertThat(Tasks.families(List.of(shell), Tasks.childrenFromParents()))
          .containsExactly(shell, child.pid())
          .isEqualTo(Tasks.family(shell));
    }
  }

  @Test
  void aCommandHasTheLimitsFromBeforeTheyWereLifted(@TempDir Path directory) {
    String limits =
        Run.output(
            directory,
            List.of(Tools.require("prlimit"), "--nofile=300", "--memlock=8192:16384"),
            Path.of(System.getProperty("java.home"), "bin/java"),
            List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"),
            List.of("-cp", System.getProperty("java.class.path"), Lifter.class.getName()));

    assertThat(limits)
        .containsPattern("open files +300 +300 ")
        .containsPattern("locked memory +8192 +16384 ");
  }

  static final class Lifter {
    static void main(String[] args) {
      ResourceLimit.OPEN_FILES.lift();
      ResourceLimit.LOCKED_MEMORY.lift();
      assertThat(ResourceLimit.LOCKED_MEMORY.own()).isGreaterThan(8192);
      Spawn.Start start =
          new Spawn.Start(
              "/bin/cat",
              List.of("cat", "/proc/self/limits"),
              List.of(),
              Set.of(1, 2),
              false,
              SignalState.own(),
              OptionalLong.empty());
      try (Spawn spawn = new Spawn("cat", start)) {
        spawn.release();
        Syscall.WAIT4.call("cannot wait", spawn.pid());
      }
    }
  }
}

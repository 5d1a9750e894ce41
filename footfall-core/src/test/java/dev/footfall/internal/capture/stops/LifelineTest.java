package dev.footfall.internal.capture.stops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Signal;
import dev.footfall.testing.Detached;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifelineTest {
  @Test
  void aTimerThatIsOlderThanTheLifelineLeavesNoProcessStopped(@TempDir Path directory) {
    Tools.assumeRecording();
    try (Detached target = Detached.start("sh", "-c", "while :; do :; done")) {
      Run killed =
          Run.attempt(
              directory,
              Path.of(System.getProperty("java.home"), "bin/java"),
              List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"),
              List.of("-cp", System.getProperty("java.class.path")),
              List.of(KilledWhileArmed.class.getName(), target.pid()));

      assertThat(killed.status()).as(killed.err()).isEqualTo(Signal.KILL.exitStatus());
      assertThat(stateOf(target.pid())).doesNotStartWith("T");
      target.awaitCpuTime(Duration.ofMillis(20));
    }
  }

  private static String stateOf(int pid) {
    return KernelFiles.field("/proc/" + pid + "/status", "State");
  }

  /** The watches between the timer and the pipe take long enough to close for the target to run. */
  static final class KilledWhileArmed {
    static void main(String[] args) throws Exception {
      int pid = Integer.parseInt(args[0]);
      UserModeTimer timer = new UserModeTimer(pid);
      for (int i = 0; i < 8; i++) {
        Path.of(".")
            .register(
                FileSystems.getDefault().newWatchService(), StandardWatchEventKinds.ENTRY_DELETE);
      }
      new Lifeline().tie(pid, timer.descriptor());
      timer.arm();
      while (!stateOf(pid).startsWith("T")) {
        Thread.sleep(1);
      }
      Signal.KILL.sendTo(Host.processId());
    }
  }
}

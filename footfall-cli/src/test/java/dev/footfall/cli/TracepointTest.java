package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -e} with the kernel's tracepoints. */
class TracepointTest {
  @TempDir Path directory;

  @BeforeAll
  static void mayTrace() {
    Tools.assumeUprobes();
  }

  @Test
  void everyHitIsRecordedWithItsFieldsAndItsStack() {
    Path file = directory.resolve("perf.data");
    String events = "sched:sched_switch,syscalls:sys_enter_clock_nanosleep,cpu-clock";
    String threeSleeps = "sleep 0.01; sleep 0.01; sleep 0.01";
    Run.output(directory, Footfall.process(), "record", "-e", events, "sh", "-c", threeSleeps);

    Map<String, Long> sleeps = Footfall.folded("-e", "syscalls:sys_enter_clock_nanosleep", file);
    assertThat(sleeps.values().stream().mapToLong(n -> n).sum()).isEqualTo(3);
    assertThat(Footfall.folded("-e", "sched:sched_switch", file).keySet())
        .anyMatch(stack -> stack.matches("sleep;.*clock_nanosleep.*;schedule_\\[k].*"));
    for (String listing :
        List.of(
            Footfall.output("script", "-e", "sched:sched_switch", file),
            Run.output(directory, Tools.recordingPerf(), "script", "-i", file))) {
      assertThat(listing).containsPattern("sched:sched_switch: +(prev_comm=)?\"?sleep");
    }
  }

  @Test
  void anUnknownOneIsRefusedBeforeTheCommandRuns() {
    Path made = directory.resolve("made");
    Run run =
        Footfall.attempt(
            "record", "-e", "sched:swich", "-o", directory.resolve("x"), "touch", made);

    assertThat(run.err()).contains("unknown event 'sched:swich'", "available_events");
    assertThat(made).doesNotExist();
  }
}

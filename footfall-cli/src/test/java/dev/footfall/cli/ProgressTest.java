package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.jobs.Job;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
  private static final String ERASE = "\r\033[K";

  @TempDir Path directory;

  @Test
  @Timeout(60)
  void aLongStageIsShownAndErasedBeforeTheJobGoesOn() throws InterruptedException {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    Job job = new Job();
    Diagnostics diagnostics = job.call(() -> new CallContext(false).diagnostics());
    try (Progress _ = new Progress(new Console(terminal, terminal), job)) {
      diagnostics.begin("brief").close();
      try (Stage stage = diagnostics.begin("long\nwork", 4)) {
        stage.advance(1);
        while (terminal.size() == 0) {
          Thread.sleep(50);
        }
      }
      assertThat(terminal.toString(UTF_8))
          .contains("long?work, 25% (1 s)")
          .doesNotContain("brief")
          .endsWith(ERASE);
    }
  }

  /** The perf map takes its time, which makes the command a long one on any machine. */
  private String slowly(String redirection) {
    String command =
        "mkfifo map; (sleep 1.6; echo 1 1 f) > map & %2$s report %1$s --jit map %3$s; rm map"
            .formatted(quoted(Example.RECORDING), quoted(Footfall.process()), redirection);
    return Run.output(
        directory, "env", "TERM=xterm", Tools.require("script"), "-qec", command, "/dev/null");
  }

  private static String quoted(Object words) {
    return Run.words(words).stream()
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(joining(" "));
  }

  @Test
  void progressGoesOnlyToATerminalAndIsGoneBeforeTheResult() {
    String shown = slowly("");
    assertThat(shown).contains("footfall: analysing");
    assertThat(shown.substring(shown.lastIndexOf(ERASE)))
        .contains("5,044")
        .doesNotContain(" s)\033");
    assertThat(slowly("2>&1 | cat")).contains("5,044").doesNotContain(ERASE);
  }
}

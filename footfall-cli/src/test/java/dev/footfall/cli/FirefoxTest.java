package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Firefox Profiler's own command reads what we write. */
class FirefoxTest {
  private static final int MAX_ATTEMPTS = 60;

  @TempDir Path directory;

  private Run profiler(Object... args) {
    return Run.attempt(
        directory,
        "env",
        "PROFILER_CLI_SESSION_DIR=" + directory,
        Tools.installed("node24/bin/node"),
        Tools.installed("firefox-profiler/node_modules/.bin/profiler-cli"),
        List.of(args));
  }

  private Map<String, Long> selfSamples() {
    Map<String, Long> samples = new TreeMap<>();
    for (JsonText function :
        JsonText.parse(profiler("thread", "functions", "--json").out()).get("functions").items()) {
      samples.put(function.get("name").text(), function.get("selfSamples").number());
    }
    samples.values().removeIf(count -> count == 0);
    return samples;
  }

  private static Map<String, Long> ours(Object... options) {
    Map<String, Long> samples = new TreeMap<>();
    Footfall.leaves(Example.INPUT, List.of(options))
        .forEach((name, count) -> samples.put(name.replace("_[i]", ""), count));
    return samples;
  }

  @Test
  void itFindsEveryFunctionsSamplesAtTheirTimes() throws IOException, InterruptedException {
    Path file = directory.resolve("profile.json");
    Footfall.output("report", Example.INPUT, "--format", "firefox", "-o", file);
    String firstTime =
        Run.output(
                directory,
                Tools.require("perf"),
                "script",
                "-f",
                "--ns",
                "-F",
                "time",
                "-i",
                Example.RECORDING)
            .strip()
            .split(":", -1)[0];
    String afterOneSecond = new BigDecimal(firstTime).add(BigDecimal.ONE).toPlainString();
    assertThat(Files.readString(file)).contains("\"symbolicated\":true");

    // Its daemon may start after the command has stopped waiting for it.
    profiler("load", file, "--symbol-server", "http://127.0.0.1:1");
    try {
      for (int attempt = 0;
          attempt < MAX_ATTEMPTS && profiler("thread", "select", "t-0").status() != 0;
          attempt++) {
        Thread.sleep(500);
      }
      assertThat(selfSamples()).isEqualTo(ours());
      profiler("zoom", "push", "0,1");
      assertThat(selfSamples()).isEqualTo(ours("--time", "," + afterOneSecond));
    } finally {
      profiler("stop");
    }
  }
}

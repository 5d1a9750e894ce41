package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JVMs that give addresses to new owners faster than a recorder can follow. */
@EnabledOnOs(architectures = "amd64")
class JavaReuseTest {
  @TempDir static Path built;
  private static Path jar;

  @TempDir Path directory;

  @BeforeAll
  static void build() throws IOException {
    Tools.assumeRecording();
    jar = RecordedJava.jar("Tenants", built);
  }

  @ParameterizedTest
  @CsvSource({
    "17, loader, -Xint",
    "17, loader, -XX:+UseSerialGC -XX:SweeperThreshold=0",
    "17, hidden, -XX:+UseShenandoahGC -XX:-UsePerfData",
    "21, hidden, -XX:-UsePerfData",
    "21, redefined, -Xint",
    "25, loader, -XX:+UseG1GC",
    "25, hidden, -XX:+UseZGC"
  })
  void noStackIsOneThatNeverRan(int release, String way, String options) {
    int steps = options.equals("-Xint") ? 1_000_000 : 5_000_000;
    RecordedJava recorded =
        RecordedJava.of(
            directory,
            release,
            List.of(options.split(" ")),
            List.of("-Xmx64m", "-javaagent:" + jar, "-cp", jar, "Tenants", way, 90, steps));

    assertThat(recorded.count("runOdd.*EvnTenant.java|runEven.*OddTenant.java")).isZero();
    assertThat(recorded.count("runOdd.*OddTenant.java")).isPositive();
    assertThat(recorded.count("runEven.*EvnTenant.java")).isPositive();
  }
}

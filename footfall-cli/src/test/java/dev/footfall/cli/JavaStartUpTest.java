package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM's first moments: its creation, and interpreted methods from class archives. */
@EnabledOnOs(architectures = "amd64")
class JavaStartUpTest {
  @TempDir static Path built;
  private static Path jar;

  @TempDir Path directory;

  @BeforeAll
  static void build() throws IOException {
    Tools.assumeRecording();
    jar = RecordedJava.jar("Formats", built);
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void theCreationOfTheJvmIsUnwoundWholeAndNamed(int release) {
    // An agent runs within the creation, which so lasts until the recorder has caught up.
    RecordedJava recorded =
        RecordedJava.of(directory, release, "-Xint", "-javaagent:" + jar, "-version");

    assertThat(recorded.count("\\[truncated];Threads::create_vm")).isZero();
    assertThat(
            recorded.count(
                ";JavaMain.*;Threads::create_vm.*;Formats.describe.*;java.util.Formatter.format "))
        .isGreaterThan(20);
    assertThat(recorded.count("\\.jsa]")).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "17, -XX:ArchiveClassesAtExit=app.jsa, -XX:SharedArchiveFile=app.jsa",
    "21, -XX:DumpLoadedClassList=app.list, -XX:SharedArchiveFile=app.jsa",
    "25, -XX:AOTCacheOutput=app.aot, -XX:AOTCache=app.aot"
  })
  void theMethodsOfAProgramsOwnArchiveAreNamed(int release, String training, String use) {
    List<Object> java = List.of(RecordedJava.java(release), "-cp", jar);
    Run.output(directory, java, training, "Formats");
    if (training.endsWith(".list")) {
      Run.output(directory, java, "-Xshare:dump", "-XX:SharedClassListFile=app.list", use);
    }
    List<String> options = List.of(use, "-Xint", "-Xlog:class+load:file=loaded.log");
    RecordedJava recorded =
        RecordedJava.of(directory, release, options, "-cp", jar, "Formats", "recorded");

    assertThat(directory.resolve("loaded.log"))
        .content()
        .contains("] Formats source: shared objects file");
    assertThat(recorded.count(";Formats.main .*;Formats.describe .*;java.lang.String.format "))
        .isGreaterThan(20);
    assertThat(recorded.count("\\.(jsa|aot)]|Formats.describe.*\\[unknown]")).isZero();
    assertThat(Footfall.output("script", recorded.file(), "-F", "ip,sym"))
        .containsPattern(" java.lang.String.format\n.* Formats.describe\n");
  }
}

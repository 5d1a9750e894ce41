package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The note on DebugNonSafepoints follows the code that was hit, and not the flag. */
@EnabledOnOs(architectures = "amd64")
class JavaInliningNoteTest {
  private static final String NOTE = "compiled without DebugNonSafepoints";

  @TempDir static Path classes;
  @TempDir Path directory;

  @BeforeAll
  static void build() {
    Tools.assumeRecording();
    JavaFixtures.compile("Shapes", classes);
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void codeFromBeforeTheFlagWasSetIsStillNoted(int release) throws Exception {
    // With one compiler, the hot method is never compiled again.
    List<Object> java =
        List.of(RecordedJava.java(release), "-XX:TieredStopAtLevel=1", "-cp", classes);
    Process target = new ProcessBuilder(Run.words(java, "Shapes", 60_000)).start();
    try {
      assertThat(target.inputReader().readLine()).isEqualTo("running");
      Waiting.until(() -> attach(target).err().contains(NOTE));
      Waiting.until(() -> attach(target, "--debug-non-safepoints").err().contains(NOTE));
    } finally {
      target.destroyForcibly();
    }
  }

  @Test
  void codeFromAfterTheFlagWasSetIsNot() {
    assertThat(messagesOf(List.of(), "-Xbatch")).contains(NOTE);
    assertThat(messagesOf(List.of("--debug-non-safepoints"), "-Xbatch")).doesNotContain(NOTE);
  }

  @Test
  void interpretedCodeIsNot() {
    assertThat(messagesOf(List.of(), "-Xint")).doesNotContain(NOTE);
  }

  private Run attach(Process target, String... options) {
    Path file = directory.resolve("attached.data");
    Footfall.output("record", "-o", file, "-p", target.pid(), "--duration", 0.2, List.of(options));
    return Footfall.attempt("report", file);
  }

  /** Nothing is compiled before the recorder has found the JVM, however late that is. */
  private String messagesOf(List<String> options, String mode) {
    Path file = directory.resolve("perf.data");
    Run.output(
        directory,
        Footfall.process(),
        List.of("record", RecordedJava.READABLE, "-o", file, "--no-runtime-options", options, "--"),
        List.of(RecordedJava.java(25), mode, "-XX:CompileCommand=compileonly,Shapes*::*"),
        List.of("-cp", classes, "Shapes", 80, "after the recorder"));
    return Footfall.attempt("report", file).err();
  }
}

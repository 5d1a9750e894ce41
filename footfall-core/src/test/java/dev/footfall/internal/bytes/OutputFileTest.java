package dev.footfall.internal.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.FootfallException;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
  @TempDir Path directory;

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(directory.resolve("out"), "old");

    assertThatThrownBy(() ->
            OutputFile.write(
                file,
                out -> {
                  out.write(new byte[1 << 20]);
                  throw new IOException("No space left on device");
                }))
        .isInstanceOf(FootfallException.class)
        .hasMessage(file + ": No space left on device");
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("out");
  }

  @Test
  void aShutdownHookCanWrite() {
    run(InHook.class);

    assertThat(directory.resolve("out")).hasContent("x");
  }

  @Test
  void aWriteThatNothingWouldCleanUpAfterIsRefused() {
    assertThat(run(AfterHooks.class)).isEqualTo("out: not written, since the process is exiting");
    assertThat(directory).isEmptyDirectory();
  }

  private String run(Class<?> program) {
    return Run.output(
        directory,
        Tools.jdk(25).resolve("bin/java"),
        List.of("--add-opens", "java.base/java.io=ALL-UNNAMED"),
        List.of("-cp", System.getProperty("java.class.path"), program.getName()));
  }

  static final class InHook {
    public static void main(String[] args) {
      Runnable write = () -> OutputFile.write(Path.of("out"), out -> out.write('x'));
      Runtime.getRuntime().addShutdownHook(new Thread(write));
    }
  }

  /** Holds the JVM in the moment between its last hook and its end. */
  static final class AfterHooks {
    public static void main(String[] args) throws ReflectiveOperationException {
      Method deleteFiles = Class.forName("java.io.DeleteOnExitHook").getDeclaredMethod("runHooks");
      deleteFiles.setAccessible(true);
      deleteFiles.invoke(null);
      try {
        OutputFile.write(Path.of("out"), out -> out.write('x'));
      } catch (FootfallException e) {
        System.out.print(e.getMessage());
      }
    }
  }
}

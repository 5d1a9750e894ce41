package dev.footfall.cli;

import static dev.footfall.cli.IdentityPrograms.assertHot;
import static dev.footfall.cli.IdentityPrograms.attach;
import static dev.footfall.cli.IdentityPrograms.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Detached;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Code that is not where a file mapping says: text that was moved, and generated code. */
class MovedCodeTest {
  @TempDir static Path directory;
  private static Path loader;

  @BeforeAll
  static void build() {
    Tools.assumeRecording();
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the generated code is x86-64");
    loader = IdentityPrograms.loader(directory);
    IdentityPrograms.library(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"anonymous", "writable", "mremap", "memfd"})
  void movedTextKeepsItsNames(String how) {
    Path recording = record(directory, "./loader 150 move " + how);
    assertHot(recording, "in_program");
    assertThat(Footfall.output("annotate", recording)).contains("in_program", "i < rounds");
    assertThat(Footfall.output("pgo", recording, "--binary", loader, "--format", "llvm-text"))
        .contains("in_program:");
    assertHot(attach(directory, "exec ./loader 60000 move " + how), "in_program");
  }

  @Test
  void soDoesALibrarys() {
    assertHot(record(directory, "./loader 200 move-library ./libwork.so"), "in_library");
    assertHot(attach(directory, "exec ./loader 60000 move-library ./libwork.so"), "in_library");
  }

  @Test
  void soDoesAProgramsInPerfsRecording() {
    assertHot(
        Perf.record(directory.resolve("of-perf.data"), "-e", "cpu-clock:u", loader, 150, "move"),
        "in_program");
  }

  @Test
  void aRunningProcessShowsItsMovedText() {
    try (Detached process = Detached.start(loader, 60000, "move")) {
      process.awaitCpuTime(Duration.ofMillis(50));
      assertThat(Footfall.output("inspect", "--pid", process.pid(), "in_program"))
          .contains("i < rounds");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"overwrite anonymous", "overwrite memfd", "unload ./libwork.so"})
  void otherCodeAtTheAddressOfTextNeverGetsItsNames(String how) {
    assertThat(Footfall.leaves(record(directory, "./loader 200 " + how)))
        .isNotEmpty()
        .doesNotContainKeys("in_program", "in_library");
    assertThat(Footfall.leaves(attach(directory, "exec ./loader 60000 " + how)))
        .isNotEmpty()
        .doesNotContainKeys("in_program", "in_library");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"memfd", "zero", "shared", "heap", "named", "file", "unlinked", "bss", "data"})
  void aPerfMapNamesCodeInAnyMapping(String kind) throws IOException {
    Path recording = record(directory, "./loader 100 jit " + kind + " > map");
    try {
      assertHot(recording, "generated_[j]");
    } finally {
      Files.delete(Path.of(Files.readString(directory.resolve("map")).strip()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"memfd", "shared", "file", "unlinked", "bss", "data"})
  void aDumpNamesCodeThatIsMadeExecutableAfterwards(String kind) {
    assertHot(record(directory, "./loader 100 dump " + kind), "generated_[j]");
  }
}

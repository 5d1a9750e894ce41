package dev.footfall.cli;

import static dev.footfall.cli.SteppedProgram.FOR_CLANG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The default output suits the compiler that built the binary, and a missing flag is named. */
class PgoToolchainTest {
  private static final String LIBRARY =
      """
      volatile long sink;
      static void put(int i) { sink = i; }
      void work(void) {
        for (int i = 0; i < 100000; i++)
          put(i);
      }
      """;
  private static final String MAIN =
      "#include <time.h>\nvoid work(void);\nint main(void) {\n while (clock() < 200000)\n  work();\n}\n";

  @TempDir Path directory;
  private Path binary;
  private Path profile;

  @BeforeEach
  void writeSources() throws IOException {
    Tools.assumeRecording();
    binary = directory.resolve("app");
    profile = directory.resolve("app.prof");
    Files.writeString(directory.resolve("library.c"), LIBRARY);
    Files.writeString(directory.resolve("main.c"), MAIN);
  }

  @Test
  void vtableCountsGoOnlyToAClangThatReadsThem() {
    for (Path clang : List.of(Tools.require("clang++-19"), Tools.llvm("clang++"))) {
      List<Object> compile = List.of(clang, FOR_CLANG, Project.fixture("pgo/shapes.cpp"));
      Run.output(directory, compile, "-o", binary);

      assertThat(train("--format", "llvm-text", "--", binary, 40_000))
          .contains("next: clang++ ")
          .doesNotContain("warning", "clang 22");

      Run.output(directory, compile, "-S", "-fprofile-sample-use=" + profile);
      assertThat(Run.attempt(directory, "grep", "-q", "vtables", profile).status())
          .isEqualTo(clang.endsWith("clang++-19") ? 1 : 0);
    }
  }

  @Test
  void theCompilerWhoseCodeRanDecides() {
    link(List.of(Tools.require("gcc"), "-g"), List.of(Tools.require("clang-19"), FOR_CLANG));
    assertThat(train("--", binary)).contains("next: gcc ").doesNotContain("warning");
    assertThat(train("--format", "llvm", "--", binary))
        .contains("such as work, that gcc 12 built", "--format gcc");

    link(List.of(Tools.require("clang-19"), FOR_CLANG), List.of(Tools.require("gcc"), "-g"));
    assertThat(train("--", binary)).contains("next: clang ").doesNotContain("warning");
  }

  @Test
  void lineTablesAloneAreNotEnoughForClang() {
    List<Object> clang = List.of(Tools.require("clang-19"), "-gline-tables-only");
    link(clang, clang);

    assertThat(train("--", binary))
        .contains(
            "lacks linkage names and first lines",
            "and record that build",
            "build with -gline-tables-only -fdebug-info-for-profiling");
  }

  @Test
  void fullDebugInformationStillLacksDiscriminators() {
    Run.output(
        directory,
        Tools.require("clang++-19"),
        "-O2",
        "-g",
        Project.fixture("pgo/shapes.cpp"),
        "-o",
        binary);

    assertThat(train("--", binary, 40_000))
        .contains("without discriminators", "-fdebug-info-for-profiling");
  }

  @Test
  void missingDebugInformationGetsItsOwnCompilersFlag() {
    link(List.of(Tools.require("gcc")), List.of(Tools.require("gcc")));
    assertThat(train("--", binary)).contains("has no debug information; build with -g,");

    link(List.of(Tools.require("gcc")), List.of(Tools.require("gcc"), "-g"));
    assertThat(train("--", binary)).containsPattern("debug information.*build with -g\\b");
  }

  private void link(List<Object> forLibrary, List<Object> forMain) {
    Run.output(directory, forLibrary, "-O2", "-c", "library.c");
    Run.output(directory, forMain, "-O2", "main.c", "library.o", "-o", binary);
  }

  private String train(Object... arguments) {
    return Footfall.attempt("pgo", "--binary", binary, "-o", profile, "-F", 300, List.of(arguments))
        .err();
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A profile from a binary that BOLT rewrote must fit the binary that BOLT started from. */
class BoltRewrittenTest {
  /** It is compiled twice, so that two static functions have one name. */
  private static final String PART =
      """
      extern volatile long sink;
      static __attribute__((noinline)) void twin(long x) {
        for (int i = 0; i < TURNS; i++)
          if (__builtin_expect((x + i) % 8 != 0, 0))
            sink += x;
          else if (x < 0)
            __builtin_printf("%ld", x);
        MORE;
      }
      void NAME(long x) { twin(x); sink++; }
      """;

  private static final String MAIN =
      """
      #include <time.h>
      volatile long sink;
      void few(long), many(long);
      int main(void) {
        while (clock() < 400000)
          for (long i = 0; i < 10000; i++)
            few(i), many(i);
      }
      """;

  @TempDir Path directory;
  private Path original;
  private Path rewritten;

  @BeforeEach
  void buildAndTrain() throws IOException {
    Tools.assumeRecording();
    original = directory.resolve("app");
    rewritten = directory.resolve("app.bolt");
    Files.writeString(
        directory.resolve("few.c"),
        "#define NAME few\n#define TURNS (x & 1)\n#define MORE\n" + PART);
    Files.writeString(
        directory.resolve("many.c"),
        "#define NAME many\n#define TURNS (x & 63)\n#define MORE if (x & 2) sink--\n" + PART);
    Files.writeString(directory.resolve("main.c"), MAIN);
    Run.output(
        directory,
        Tools.require("clang-19"),
        "-O2",
        "-Wl,--emit-relocs",
        "few.c",
        "many.c",
        "main.c",
        "-o",
        original);
    assertThat(train(original, "first.fdata").status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"llvm-bolt-19", "llvm-bolt-22"})
  void countsMoveBackThroughTheAddressTable(String bolt) throws IOException {
    rewrite(bolt, "first.fdata", "--enable-bat");

    assertThat(train(rewritten, "second.fdata").err()).contains("llvm-bolt ORIGINAL");

    assertThat(directory.resolve("second.fdata"))
        .content()
        .contains("twin/many.c/1")
        .doesNotContain(".cold");
    // BOLT ignores stubs and the C library, which a burst now and then reaches.
    Path second = directory.resolve("second.fdata");
    Files.write(
        second,
        Files.readAllLines(second).stream()
            .filter(line -> !line.matches(".*(@PLT|\\[unknown]).*"))
            .toList());
    assertThat(rewrite(bolt, "second.fdata"))
        .containsPattern("BOLT-INFO: [3-9] out of")
        .doesNotContain("stale", "objects was ignored");
  }

  @Test
  void withoutTheTableItIsRefusedBeforeTheProgramRuns() {
    rewrite("llvm-bolt-19", "first.fdata");

    Run run = train(rewritten, "second.fdata");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains("was rewritten by BOLT", "--enable-bat")
        .doesNotContain("bursts");
    assertThat(directory.resolve("second.fdata")).doesNotExist();
    assertThat(train(rewritten, "app.prof").err()).contains("-update-debug-sections");
  }

  private Run train(Path binary, String output) {
    return Footfall.attempt(
        "pgo", "--binary", binary, "-o", directory.resolve(output), "-F", 300, "--", binary);
  }

  private String rewrite(String bolt, String profile, String... more) {
    List<String> passes =
        List.of("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions");
    Run run =
        Run.attempt(
            directory,
            Tools.require(bolt),
            original,
            "-o",
            rewritten,
            "-data",
            profile,
            passes,
            List.of(more));
    assertThat(run.status()).as(run.err()).isZero();
    return run.out() + run.err();
  }
}

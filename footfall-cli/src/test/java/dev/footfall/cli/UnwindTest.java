package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unwinds what {@code perf record --call-graph dwarf} has recorded. */
class UnwindTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2 -fomit-frame-pointer",
        "gcc -O2 -static",
        // .debug_frame alone
        "gcc -O2 -g -fno-asynchronous-unwind-tables -fno-unwind-tables",
        // Nothing but frame pointers, and PLT stubs that nothing describes.
        "clang-19 -O2 -fuse-ld=lld -fno-asynchronous-unwind-tables -fno-omit-frame-pointer"
      })
  void hardPlacesUnwindToMain(String compiler) {
    Path file = record(build(compiler), 16384, "signal", "vdso", "plt", "realign");
    Map<String, Long> stacks = Footfall.folded(file, "--no-inline");

    assertThat(shareUnder(stacks, "spin", ";main;")).isEqualTo(1);
    assertThat(shareUnder(stacks, "clock_gettime", ";main;clock_reader;")).isEqualTo(1);
    assertThat(shareUnder(stacks, "abs|div", ";main;library_caller;")).isEqualTo(1);
    assertThat(stacks.keySet())
        .anyMatch(stack -> stack.matches("frames;_start;.*;main;raiser;.*;handler;spin"))
        .anyMatch(stack -> stack.matches("frames;_start;.*;main;realigned;spin"));
  }

  @Test
  void theFramesAreThoseThatPerfFinds() {
    Path file = record(build("gcc -O2 -g"), 65528, "realign", "plt", "deep");
    String script =
        Run.output(
            directory,
            Tools.recordingPerf(),
            List.of("script", "-i", file, "-F", "ip,sym", "--no-inline", "--max-stack", 1000));
    Map<String, Long> perfs = new TreeMap<>();
    for (String sample : script.strip().split("\n\n+", -1)) {
      List<String> frames = new ArrayList<>();
      sample.lines().forEach(line -> frames.addFirst(line.strip().split(" ", 2)[1]));
      perfs.merge(";" + String.join(";", frames), 1L, Long::sum);
    }

    assertThat(fromMainToSpin(Footfall.folded(file, "--no-inline")))
        .hasSize(2)
        .isEqualTo(fromMainToSpin(perfs));
  }

  @Test
  void aStackThatOutgrowsItsCopyIsMarkedAndCounted() {
    Path file = record(build("gcc -O2"), 8192, "deep", "altstack");
    Map<String, Long> stacks = Footfall.folded(file);

    assertThat(shareUnder(stacks, "descend;spin", "frames;[truncated];descend;")).isEqualTo(1);
    assertThat(shareUnder(stacks, "handler;spin", "frames;[truncated];")).isEqualTo(1);
    assertThat(Footfall.attempt("report", file).err())
        .containsPattern("warning: .*%\\) cut short under \\[truncated].*--call-graph dwarf,65528");
    assertThat(Footfall.folded(file, "--threads", 1)).isEqualTo(stacks);
  }

  @Test
  void codeThatNothingDescribesEndsItsStackWithAMark() {
    Path file = record(build("gcc -O2 -fno-asynchronous-unwind-tables"), 8192, "deep");

    assertThat(shareUnder(Footfall.folded(file), ";spin", "frames;[")).isEqualTo(1);
  }

  private Path build(String compiler) {
    List<String> words = List.of(compiler.split(" "));
    Path program = directory.resolve("frames");
    Run.output(
        directory,
        Tools.require(words.getFirst()),
        words.subList(1, words.size()),
        List.of("-fno-builtin", Project.fixture("record/frames.c"), "-o", program));
    return program;
  }

  private Path record(Path program, int stackBytes, String... places) {
    Run.output(
        directory,
        Tools.recordingPerf(),
        List.of(
            "record", "-N", "-e", "cpu-clock:u", "-F", 999, "--call-graph", "dwarf," + stackBytes),
        program,
        List.of(places));
    return directory.resolve("perf.data");
  }

  /**
   * Of the samples whose stack has the pattern {@code inner}, the share that has {@code outer} too.
   */
  private static double shareUnder(Map<String, Long> stacks, String inner, String outer) {
    Pattern sought = Pattern.compile(inner);
    double all = 0;
    double under = 0;
    for (Map.Entry<String, Long> stack : stacks.entrySet()) {
      if (sought.matcher(stack.getKey()).find()) {
        all += stack.getValue();
        under += stack.getKey().contains(outer) ? stack.getValue() : 0;
      }
    }
    return under / all;
  }

  private static Map<String, Long> fromMainToSpin(Map<String, Long> stacks) {
    Map<String, Long> kept = new TreeMap<>();
    stacks.forEach((stack, count) -> {
      if (stack.endsWith(";spin")) {
        kept.merge(stack.replaceFirst(".*;main;", "main;"), count, Long::sum);
      }
    });
    return kept;
  }
}

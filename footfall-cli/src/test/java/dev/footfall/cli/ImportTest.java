package dev.footfall.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code report} on what other tools wrote. */
class ImportTest {
  @TempDir Path directory;

  private Path write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "input", ""), text);
  }

  private Path export(String format, Object... options) {
    Path file = directory.resolve(format);
    Footfall.output("report", Example.INPUT, List.of(options), "--format", format, "-o", file);
    return file;
  }

  private Path perfScript(Path recording, Object... options) throws IOException {
    Files.copy(
        Example.BINARY,
        Files.createDirectories(directory.resolve("opt/example")).resolve("wordcount"));
    return write(
        Run.output(
            directory,
            Tools.require("perf"),
            "script",
            "-f",
            "-i",
            recording,
            "--symfs",
            directory,
            List.of(options)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"folded", "pprof"})
  void ourOwnOutputReadsBackWithItsInlinedFramesLinesAndSamples(String format) {
    Path exported = export(format, "--lines");

    for (String options : List.of("--lines", "--no-inline", "--weight=samples", "--focus=hash")) {
      assertThat(Footfall.output("report", exported, "--format", "folded", options))
          .isEqualTo(Footfall.output("report", Example.INPUT, "--format", "folded", options));
    }
  }

  @Test
  void aProfileThatPprofRewroteGivesTheSameStacks() {
    Path rewritten = directory.resolve("rewritten");
    Run.output(
        directory, Tools.installed("pprof/pprof"), "-proto", "-output", rewritten, export("pprof"));

    assertThat(Footfall.folded(rewritten)).isEqualTo(Footfall.folded(Example.INPUT));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--show-mmap-events --show-task-events --header",
        "--ns -F +pid",
        "-F comm,tid,event,ip,sym,dso",
        "-F comm,ip,sym,dso"
      })
  void perfScriptTextGivesTheRecordingsStacks(String options) throws IOException {
    Path text = perfScript(Example.RECORDING, List.of(options.split(" ", -1)), "--no-inline");

    assertThat(Footfall.folded(text, "--strict"))
        .isEqualTo(Footfall.folded(Example.INPUT, "--no-inline"));
  }

  @Test
  void textWithoutCallChainsKeepsItsLeavesAndTimes() throws IOException {
    Path text = perfScript(Example.RECORDING, "-G", "--ns");

    assertThat(Footfall.leaves(text, "--time", "20%-60%"))
        .isEqualTo(Footfall.leaves(Example.INPUT, "--no-inline", "--time", "20%-60%"));
  }

  @Test
  void aSystemWideTextHasPerfsSamplesForEachCommand() throws IOException {
    Path recording = Project.shared("corpus/perf-data/perf.data.callgraph-3.8");
    Map<String, Long> commands = new TreeMap<>();

    Footfall.folded(perfScript(recording), "--strict")
        .forEach((stack, count) -> commands.merge(stack.split(";", -1)[0], count, Long::sum));

    assertThat(commands).isEqualTo(Perf.samplesBy("comm", recording));
  }

  @Test
  void namesWithSpacesAndParenthesesAndInlinedFramesSurvive() throws IOException {
    Path text =
        write(
            """
            GC Thread 12    71/72 [003]  5.000001:       1000 cycles:u:
            \tffffffff81000010 schedule+0x10 ([kernel.kallsyms])
            \t            1130 (anonymous namespace)::f+0x1 (inlined)
            \t            1130 A::operator()+0x10 (/opt/my app (x86)/app)
            \t    7f0000001000 JS:run /a b.js:1:2+0x5 (/tmp/perf-71.map)
            \t            2000 [unknown] (/lib/libc.so.6)
            """);

    assertThat(Footfall.output("report", text, "--format", "folded", "--tid", 72))
        .isEqualTo(
            "GC Thread 12;[libc.so.6];JS:run /a b.js:1:2_[j];A::operator();(anonymous namespace)::f_[i];schedule_[k] 1000\n");
  }

  @Test
  void foldedStacksAsEditorsSaveThemGiveTheCleanResult() throws IOException {
    Path saved = write("\ufeff# made by hand\r\n\r\napp;main;f 3  \r\napp;main;f\t2\r\nlone 1");

    assertThat(Footfall.folded(saved, "--strict"))
        .containsOnly(entry("app;main;f", 5L), entry("lone", 1L));
  }

  @Test
  void aBadLineIsSkippedAndNamed() throws IOException {
    Path text = write("app;f 3\napp;g\napp;h 1\n");

    assertThat(Footfall.folded(text)).containsOnlyKeys("app;f", "app;h");
    assertThat(Footfall.attempt("report", text).err())
        .contains(text + ": line 2", "1 line skipped");
    assertThat(Footfall.attempt("report", write("Dear reader,\n")).err())
        .hasLineCount(1)
        .contains("not a perf.data");
  }

  @Test
  void aDamagedPprofGivesAResultOrOneLine() throws IOException {
    Run.output(directory, "sh", "-c", "gzip -dc \"$0\" > plain", export("pprof"));
    byte[] whole = Files.readAllBytes(directory.resolve("plain"));
    Random random = new Random(1);
    for (int trial = 0; trial < 100; trial++) {
      byte[] damaged =
          Arrays.copyOf(whole, trial % 4 == 0 ? random.nextInt(whole.length) : whole.length);
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
      Path file = Files.write(directory.resolve("damaged" + trial), damaged);

      assertThat(Footfall.attempt("report", file, "-q").err()).doesNotContain("internal error");
    }
  }
}

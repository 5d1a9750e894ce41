package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real recordings of JITs. */
class JitRecordingTest {
  private static final List<String> MONOTONIC = List.of("-k", "mono");
  private static final Pattern PERF_JIT_FRAME =
      Pattern.compile("(?m)^\\s*\\p{XDigit}+ (.+) \\(\\S*/(?:jitted-|perf-)\\S*\\)$");

  @TempDir Path directory;
  private Path leftInTmp;

  @AfterEach
  void removeWhatTheJitLeftInTmp() throws IOException {
    if (leftInTmp != null) {
      Files.deleteIfExists(leftInTmp);
    }
  }

  @Test
  void aReusedAddressIsNamedByTime() throws IOException {
    Path data = recordReuse(MONOTONIC);
    assertThreeToOneToTwo(data);
    assertThat(Footfall.attempt("report", data).err()).doesNotContain("doubt");

    Run mapOnly = Footfall.attempt("report", data, "--jit", leftInTmp);
    assertThat(mapOnly.out()).contains("second").doesNotContain("first");
    long atReusedAddress = Footfall.leaves(data, "--jit", leftInTmp).get("second_[j]");
    assertThat(mapOnly.err()).contains(atReusedAddress + " samples", "in doubt", "no times");
  }

  @Test
  void withoutTheMonotonicClockTheMarkerTiesTheClocksAndDoubtIsCounted() throws IOException {
    Path data = recordReuse(List.of());
    assertThreeToOneToTwo(data);
    assertThat(Footfall.attempt("report", data).err()).contains("in doubt", "-k mono");
  }

  @Test
  void dumpsAndMapsOfAContainerThatHasGoneAreFoundBesideTheRecording() throws IOException {
    List<Object> unshare = List.of(Tools.require("unshare"), "--pid", "--mount-proc", "--fork");
    assumeTrue(Run.attempt(directory, unshare, "true").status() == 0, "needs namespaces");
    String inside = "exec 3<reuse; mount -t tmpfs none /tmp && (cd /tmp; /dev/fd/3) && cp /tmp/* .";
    compileReuse();
    Path data = record(MONOTONIC, unshare, "sh", "-c", inside);
    assertThreeToOneToTwo(data);

    Path dump = only("jit-*.dump");
    Path renamed = Files.move(dump, directory.resolve("renamed"));
    assertThreeToOneToTwo(data, "--jit", renamed);
    assertThat(Footfall.attempt("report", data).err()).contains("was not found", "no times");
  }

  @Test
  void aDumpFromAnotherRunIsNotUsed() throws IOException {
    Path data = Files.move(recordReuse(MONOTONIC), directory.resolve("first.data"));
    Path dump = only("jit-*.dump");
    Files.delete(dump);
    Files.delete(leftInTmp);
    recordReuse(MONOTONIC);
    Files.move(only("jit-*.dump"), dump);
    Run report = Footfall.attempt("report", data);
    assertThat(report.err()).contains("from another run");
    assertThat(report.out()).doesNotContain("moved");
  }

  @Test
  void nodeIsNamedAsByPerfInjectAndItsHotLineIsFound() throws IOException {
    Path script = Project.fixture("jit/sum.js").toRealPath();
    Path data = record(MONOTONIC, Tools.require("node"), "--perf-prof", script);
    Map<String, Long> tiers = jitLeaves(data, "--jit-tiers");
    assertThat(tiers).isEqualTo(perfJitLeaves(inject(data)));
    assertThat(tiers.keySet()).anyMatch(name -> name.startsWith("JS:*sum "));
    String file = Pattern.quote(script.toString());
    assertThat(hottest(jitLeaves(data, "--lines")))
        .matches("JS:sum " + file + "\\S* \\(" + file + ":4\\)");
  }

  @Test
  void pythonsTrampolinesAreNamedAsByPerfInject() throws IOException {
    String program =
        "import os\ndef hot():\n  return sum(i * i for i in range(10000000))\nhot()\nprint(os.getpid(), file=open('pid', 'w'))";
    // Under one sample in a hundred is in a trampoline itself.
    List<String> options = Run.words(MONOTONIC, "-F", 8000);
    Path data =
        record(options, Tools.installed("python313/bin/python3"), "-X", "perf_jit", "-c", program);
    leftInTmp = Path.of("/tmp/jit-" + Files.readString(directory.resolve("pid")).strip() + ".dump");
    try {
      assertThat(jitLeaves(data))
          .containsKey("py::hot.<locals>.<genexpr>:<string>")
          .isEqualTo(perfJitLeaves(inject(data)));
    } finally {
      String written = "jitted-" + recordedPid(data) + "-*.so"; // by perf, beside the dump
      try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of("/tmp"), written)) {
        for (Path file : files) {
          Files.delete(file);
        }
      }
    }
  }

  @Test
  void aJvmsPerfMapIsNamedAsByPerf() throws IOException {
    Path data =
        record(
            List.of(),
            java(),
            List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DumpPerfMapAtExit"),
            "-XX:CompileCommand=dontinline,HotLine::mix",
            List.of("-cp", compileJava(Project.fixture("jit/HotLine.java")), "HotLine"));
    leftInTmp = Path.of("/tmp/perf-" + recordedPid(data) + ".map");
    assertThat(jitLeaves(data, "--no-demangle")).isEqualTo(perfJitLeaves(data));
    assertThat(jitLeaves(data)).containsKey("HotLine.mix");
  }

  @Test
  void theExampleShowsUpByNameAndLineHereAndInPerf() throws IOException {
    Path data = recordExample("PERF_JITDUMP");
    Map<String, Long> lines = jitLeaves(data, "--lines");
    assertThat(lines).containsKeys("warm_up (warm_up.toy:1)", "count (count.toy:1)");
    assertThat(hottest(lines)).isEqualTo("count (count.toy:2)");

    Path injected = inject(data);
    assertThat(jitLeaves(data)).isEqualTo(perfJitLeaves(injected));
    assertThat(perf("report", "-i", injected, "--stdio", "--sort", "sym")).contains("warm_up");
    assertThat(perf("script", "-i", injected, "--symbols", "count", "-F", "ip,sym,srcline").lines())
        .filteredOn(line -> line.endsWith("count.toy:2"))
        .hasSize(lines.get("count (count.toy:2)").intValue());
  }

  @Test
  void anOprofileDumpNamesSamplesOnBothSidesOfAnUnload() throws IOException {
    Path classes = compileJava(Project.fixture("jit/Unloading.java"));
    Path data = record(MONOTONIC, java(), "-cp", classPath(classes), "Unloading");
    Path dump = Files.move(only("*.dump"), directory.resolve("agent-output"));
    Map<String, Long> leaves = Footfall.leaves(data, "--jit", dump);
    assertThat(leaves.get("after_[j]") / (double) leaves.get("before_[j]"))
        .isCloseTo(3, within(0.5));
    assertThat(Footfall.attempt("report", data, "--jit", dump).err()).doesNotContain("doubt");
  }

  @Test
  void changesWithinOneSecondOfAnOprofileDumpAreInDoubt() throws IOException {
    assertThat(Footfall.attempt("report", recordExample("OPROFILE_DUMP")).err())
        .contains("in doubt", "whole seconds");
  }

  private static void assertThreeToOneToTwo(Object... args) {
    Map<String, Long> leaves = jitLeaves(args);
    assertThat(leaves).containsOnlyKeys("first", "second", "moved");
    double sixth = leaves.values().stream().mapToLong(Long::longValue).sum() / 6.0;
    assertThat(leaves.get("first") / sixth).isCloseTo(3, within(0.4));
    assertThat(leaves.get("second") / sixth).isCloseTo(1, within(0.4));
    assertThat(leaves.get("moved") / sixth).isCloseTo(2, within(0.4));
  }

  private static Map<String, Long> jitLeaves(Object... args) {
    Map<String, Long> named = new TreeMap<>();
    Footfall.leaves(args)
        .forEach((frame, samples) -> {
          if (frame.endsWith("_[j]") && !frame.startsWith("[unknown]")) {
            named.merge(frame.replaceFirst("(@\\d+)?_\\[j]$", ""), samples, Long::sum);
          }
        });
    return named;
  }

  private Map<String, Long> perfJitLeaves(Path data) {
    Map<String, Long> named = new TreeMap<>();
    Matcher frame = PERF_JIT_FRAME.matcher(perf("script", "-i", data, "-F", "ip,sym,dso"));
    while (frame.find()) {
      named.merge(frame.group(1), 1L, Long::sum);
    }
    named.remove("[unknown]");
    assertThat(named).isNotEmpty();
    return named;
  }

  private static String hottest(Map<String, Long> samples) {
    return Collections.max(samples.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  private Path recordExample(String format) {
    Path classes = compileJava(Project.root().resolve("examples/ToyJit.java"));
    return record(MONOTONIC, java(), "-cp", classPath(classes), "ToyJit", format);
  }

  private Path recordReuse(List<String> clock) {
    Path data = record(clock, compileReuse());
    leftInTmp = Path.of("/tmp/perf-" + recordedPid(data) + ".map");
    return data;
  }

  private Path compileReuse() {
    Run.output(directory, Tools.require("gcc"), Project.fixture("jit/reuse.c"), "-o", "reuse");
    return directory.resolve("reuse");
  }

  private Path compileJava(Path source) {
    Run.output(
        directory,
        Tools.jdk(25).resolve("bin/javac"),
        "-cp",
        classPath(directory),
        "-d",
        ".",
        source);
    return directory;
  }

  private Path record(List<String> clock, Object... command) {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "the fixtures generate x86-64 code");
    Run.output(
        directory,
        Tools.recordingPerf(),
        "record",
        "-N",
        "-F",
        999,
        "-e",
        "cpu-clock:u",
        clock,
        List.of(command));
    return directory.resolve("perf.data");
  }

  private Path inject(Path data) {
    perf("inject", "--jit", "-i", data, "-o", "injected.data");
    return directory.resolve("injected.data");
  }

  private String recordedPid(Path data) {
    return perf("script", "-i", data, "-F", "pid").lines().findFirst().orElseThrow().strip();
  }

  private String perf(Object... args) {
    return Run.output(directory, Tools.require("perf"), "--buildid-dir", "cache", List.of(args));
  }

  private Path only(String glob) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, glob)) {
      return files.iterator().next();
    }
  }

  private static List<Object> java() {
    return List.of(Tools.jdk(25).resolve("bin/java"), "--enable-native-access=ALL-UNNAMED");
  }

  private static String classPath(Path classes) {
    return classes + ":" + System.getProperty("java.class.path");
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.capture.events.Breakpoints;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingSession;
import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --alloc}, against what the JVM counts for each of two sites. */
class AllocTest {
  private static final String FIRST = ";Sites.first;byte[]";
  private static final String SECOND = ";Sites.second;Sites$Point";

  // On an overloaded machine, runs this short scatter by about 0.01 and 0.025.
  // WeightsTest holds the estimates to closer bounds.
  private static final double SHARE_TOLERANCE = 0.08;
  private static final double TOTAL_TOLERANCE = 0.15;

  @TempDir static Path classes;
  @TempDir Path directory;

  @BeforeAll
  static void compile() {
    Tools.assumeRecording();
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "it works on x86-64 only");
    assumeTrue(Breakpoints.refusal() == null, "this machine has no hardware breakpoints");
    JavaFixtures.compile("Sites", classes);
  }

  @ParameterizedTest
  @CsvSource({"17, Serial, small", "21, Z, small", "21, Parallel, medium", "25, G1, large"})
  void sitesAndTheTotalAgreeWithTheJvm(int jdk, String collector, String way) {
    Run run = record(java(jdk, "-XX:+Use" + collector + "GC"), way, 3);

    assertAgrees(bytesByStack(file()), run.out());
  }

  @Test
  void anOrdinaryUserRecordsAJvmThatAScriptStarts() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give up privileges");
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path script = directory.resolve("start");
    Files.writeString(script, String.join(" ", Run.words(java(25), "small", 3)) + "\ntrue\n");
    String counts =
        Run.output(
            directory,
            List.of(Tools.require("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"),
            List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
            List.of(Footfall.process(), "record", "--alloc", "sh", script));

    assertAgrees(bytesByStack(file()), counts);
  }

  @Test
  void theLibraryAttachesAndEachRotatedFileNamesItsClasses() throws Exception {
    Process target = new ProcessBuilder(Run.words(java(25), "small", 4, "wait")).start();
    try (BufferedReader output = target.inputReader()) {
      assertThat(output.readLine()).isEqualTo("ready");
      ProfileRecorder recorder =
          new ProfileRecorder().alloc(true).switchOutput(Duration.ofMillis(600));
      String counts;
      try (RecordingSession _ = recorder.attach(target.pid(), file())) {
        target.getOutputStream().close();
        counts = output.readLine();
      }

      List<Path> files;
      try (Stream<Path> all = Files.list(directory)) {
        files = all.sorted().toList();
      }
      assertThat(files).hasSizeGreaterThan(1);
      assertAgrees(bytesByStack(files), counts);
      assertThat(sum(bytesByStack(files.get(1)), FIRST)).isPositive();
    } finally {
      target.destroyForcibly();
    }
  }

  @Test
  void itIsAnEventInBytesBesideCpuSamplesThatPerfReads() {
    record(java(25), "small", 0.5);

    assertThat(Footfall.output("report", "-e", "alloc", file())).containsPattern("alloc, .* bytes");
    assertThat(Footfall.output("script", "-e", "alloc", file())).contains("alloc:", "byte[]");
    assertThat(Footfall.output("diff", "-e", "alloc", file(), file()))
        .contains("alloc in bytes", "byte[]");
    Path pprof = directory.resolve("profile.pb.gz");
    Footfall.output("report", "-o", pprof, file());
    assertThat(Run.output(directory, Tools.installed("pprof/pprof"), "-raw", pprof))
        .contains("alloc/bytes", "byte[]");
    long cpuSamples =
        Footfall.folded("-e", "cpu-clock", file()).values().stream().mapToLong(n -> n).sum();
    String perf =
        Run.output(directory, Tools.recordingPerf(), "script", "-F", "event", "-i", file());
    assertThat(perf.lines().filter(line -> line.contains("cpu-clock"))).hasSize((int) cpuSamples);
  }

  @Test
  void aJvmWithoutSymbolsIsToldOfBeforeItRunsAndKeepsItsCpuProfile() throws IOException {
    Path jdk = directory.resolve("jdk");
    Run.output(directory, "cp", "-rs", Tools.jdk(25).toRealPath(), jdk);
    for (String copied : List.of("bin/java", "lib/libjli.so", "lib/server/libjvm.so")) {
      Files.delete(jdk.resolve(copied));
      Run.output(
          directory,
          Tools.require("strip"),
          "-o",
          jdk.resolve(copied),
          Tools.jdk(25).resolve(copied));
    }
    Run run =
        record(
            List.of(jdk.resolve("bin/java"), "-showversion", "-cp", classes, "Sites"),
            "small",
            0.3);
    Run.output(directory, "rm", "-r", jdk); // JUnit would warn of each link

    assertThat(run.err())
        .containsSubsequence(
            "libjvm.so has no symbol table", "debug symbols", "Runtime Environment")
        .containsOnlyOnce("no symbol table; install");
    assertThat(Footfall.folded(file()).keySet()).anyMatch(stack -> stack.contains("Sites.main"));
  }

  @Test
  void aProgramThatIsNoJvmAndCopiedStacksAreToldOf() {
    assertThat(record("true").err()).contains("no process was a JVM");
    Run copying =
        Footfall.attempt("record", "--alloc", "--call-graph", "dwarf", "-o", file(), "true");
    assertThat(copying.status()).isNotZero();
    assertThat(copying.err()).contains("--call-graph dwarf");
  }

  /** {@code counts} is what the program printed. */
  private static void assertAgrees(Map<String, Long> stacks, String counts) {
    double[] counted = Stream.of(counts.strip().split(" ")).mapToDouble(Double::valueOf).toArray();
    double first = sum(stacks, FIRST);
    double second = sum(stacks, SECOND);
    assertThat(first / (first + second))
        .isCloseTo(counted[0] / (counted[0] + counted[1]), within(SHARE_TOLERANCE));
    assertThat((first + second) / counted[2]).isCloseTo(1, within(TOTAL_TOLERANCE));
  }

  private static long sum(Map<String, Long> stacks, String ending) {
    return stacks.entrySet().stream()
        .filter(stack -> stack.getKey().endsWith(ending))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  private static Map<String, Long> bytesByStack(Object files) {
    Map<String, Long> stacks = new TreeMap<>();
    Footfall.output("report", "-e", "alloc", "--format", "folded", files)
        .replaceAll("_\\[[ij]]", "")
        .lines()
        .forEach(line -> {
          int space = line.lastIndexOf(' ');
          stacks.merge(
              line.substring(0, space), Long.valueOf(line.substring(space + 1)), Long::sum);
        });
    return stacks;
  }

  private static List<Object> java(int jdk, String... options) {
    return List.of(
        Tools.jdk(jdk).resolve("bin/java"), "-Xmx256m", List.of(options), "-cp", classes, "Sites");
  }

  private Run record(Object... command) {
    Run run =
        Run.attempt(directory, Footfall.process(), "record", "--alloc", "--", List.of(command));
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private Path file() {
    return directory.resolve("perf.data");
  }
}

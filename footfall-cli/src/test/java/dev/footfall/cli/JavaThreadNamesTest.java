package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.capture.events.Breakpoints;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingSession;
import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM's threads have their Java names, on the oldest JDKs too. */
@EnabledOnOs(architectures = "amd64")
class JavaThreadNamesTest {
  private static final String POOL = "qtp1233705144-";

  @TempDir static Path classes;
  @TempDir Path directory;

  @BeforeAll
  static void compile() {
    Tools.assumeRecording();
    JavaFixtures.compile("Workers", 8, classes);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void anOldJdkIsLaunchedWithNamesLinesWaitsAndAllocations(int jdk) {
    Path file = directory.resolve("perf.data");
    List<String> options =
        Breakpoints.refusal() == null ? List.of("--wall", "--alloc") : List.of("--wall");
    record(jdk, options);

    List<Object> cpu = List.of(file, "-e", "cpu-clock");
    String line = "Workers.two (Workers.java:" + JavaFixtures.lineOf("Workers", "two burns") + ")";
    assertThat(Footfall.folded(cpu, "--lines").keySet())
        .anyMatch(s -> s.startsWith("qtp*-*;") && s.contains(line) && s.contains("Workers.fill"));
    assertThat(threadsIn("Workers.twentyFive", cpu, "--each-thread")).containsOnly(POOL + 25);
    assertThat(threadsIn("Workers.before", cpu)).containsOnly("a thread that renames itself");
    assertThat(threadsIn("Workers.after", cpu)).containsOnly("a thread that renames itself again");
    assertThat(Footfall.folded(file, "-e", "wall").keySet())
        .anyMatch(s -> s.matches("main;.*Workers.main.*CountDownLatch.await.*\\[off-cpu.*"));
    assertThat(Footfall.output("annotate", cpu, "Workers.*")).contains("Workers.java");
    if (options.contains("--alloc")) {
      assertThat(threadsIn("Workers.fill.*;long\\[]$", file, "-e", "alloc")).contains("qtp*-*");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "8, -XX:-UseCompressedOops",
    "21, -XX:+UseZGC",
    "25, -XX:+UseZGC",
    "25, -XX:+UseCompactObjectHeaders"
  })
  void anAttachedJvmHasThemInEveryFile(int jdk, String flag) throws Exception {
    Process target = new ProcessBuilder(Run.words(java(jdk, 80, flag))).start();
    try {
      assertThat(target.inputReader().readLine()).isEqualTo("ready");
      if (jdk == 8) {
        assertThat(Footfall.output("inspect", "--pid", target.pid(), "java.lang.String.*"))
            .contains("java.lang.String.");
      }
      ProfileRecorder recorder = new ProfileRecorder().switchOutput(Duration.ofMillis(200));
      try (RecordingSession _ = recorder.attach(target.pid(), directory.resolve("perf.data"))) {
        target.getOutputStream().write(0);
        target.getOutputStream().flush();
        assertThat(target.inputReader().readLine()).isEqualTo("done");
      }
    } finally {
      target.destroyForcibly();
    }
    List<Path> files;
    try (Stream<Path> all = Files.list(directory)) {
      files = all.toList();
    }
    assertThat(files).hasSizeGreaterThan(1);
    assertThat(threadsIn("Workers.twentySix", files, "--each-thread")).containsOnly(POOL + 26);
    assertThat(threadsIn("Workers.renamedByMain", files)).contains("поток, которому дали имя");
    assertThat(threadsIn("", files, "--each-thread", "--comm", POOL + 25)).containsOnly(POOL + 25);
  }

  @Test
  void commSelectsByWholeNamesGlobsAndTheKernelsNames() {
    Path file = directory.resolve("perf.data");
    record(21, List.of());

    assertThat(chosenBy(file, POOL + 25)).containsOnly(POOL + 25);
    assertThat(chosenBy(file, POOL + 2)).containsOnly(POOL + 2);
    assertThat(chosenBy(file, POOL + 29)).isEmpty();
    assertThat(chosenBy(file, "qtp*-2?")).containsOnly(POOL + 25, POOL + 26);
    assertThat(chosenBy(file, "qtp*-*")).hasSize(3);
    assertThat(chosenBy(file, "a thread that r"))
        .containsOnly("a thread that renames itself", "a thread that renames itself again");
    assertThat(threadsIn("Workers.main", file, "--comm", "java")).containsOnly("main");
    assertThat(Footfall.output("report", file, "--sort", "thread")).contains(":" + POOL + 26);
    assertThat(Footfall.output("script", file, "-F", "comm", "-G")).contains(POOL + 26);
  }

  private void record(int jdk, List<String> options) {
    List<Object> java = java(jdk, 60, "-Drecording=perf.data");
    Run.output(directory, Footfall.process(), "record", RecordedJava.READABLE, options, "--", java);
  }

  private static Set<String> chosenBy(Path file, String name) {
    return threadsIn("", file, "--each-thread", "--comm", name);
  }

  /** The roots of the stacks in which a pattern is found. */
  private static Set<String> threadsIn(String pattern, Object... arguments) {
    Map<String, Long> stacks = Footfall.folded(arguments);
    return stacks.keySet().stream()
        .filter(stack -> stack.matches(".*" + pattern + ".*"))
        .map(stack -> stack.substring(0, stack.indexOf(';')))
        .collect(Collectors.toSet());
  }

  private static List<Object> java(int jdk, int millis, String... flags) {
    return List.of(RecordedJava.java(jdk), List.of(flags), "-cp", classes, "Workers", millis);
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.journal.RecordedJvms;
import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(architectures = "amd64")
class JavaRecordingTest {
  private static final String RECORDING = "perf.data";

  @TempDir static Path classes;
  private static Path perf;

  @TempDir Path directory;

  @BeforeAll
  static void build() {
    perf = Tools.recordingPerf();
    JavaFixtures.compile("Shapes", classes);
    JavaFixtures.compile("Churn", classes);
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void stacksReachMainThroughEveryKindOfFrame(int release) {
    Path recording = record(java(release), "Shapes", 120);
    Map<String, Long> stacks = Footfall.folded(recording, "--all-frames");

    long whole = count(stacks, s -> s.matches(".*;JavaMain;.*;Shapes.main_\\[j];(?!Recorder).*"));
    assertThat(whole).isGreaterThan(500);
    assertThat(count(stacks, s -> s.contains("Shapes.repeat_") && !s.contains("Shapes.main_")))
        .isLessThan(whole / 50);
    assertThat(count(stacks, s -> s.contains("[unwinding failed]"))).isLessThan(whole / 50);
    assertThat(stacks.keySet())
        .anyMatch(s -> s.matches(".*;Shapes.deflate_.*;Java_java_util_zip_Deflater_deflate.*"))
        .anyMatch(s -> s.matches(".*main_.*;InstanceKlass::.*<clinit>_.*;Shapes.fibonacci_.*"))
        .anyMatch(s -> s.matches(".*main_.*LambdaForm.*;Shapes.repeat_.*"));
    assertOnlyTrueCalls(stacks);
    assertThat(Footfall.folded(recording, "--jit-tiers").keySet())
        .anyMatch(s -> s.contains(";JavaMain;") && s.contains(";Shapes.main_[0];"))
        .noneMatch(s ->
            s.matches(".*;Shapes.main_.*(;call_stub_|LambdaForm\\$D?MH\\b|\\$\\$Lambda\\b).*"));
    assertThat(Footfall.folded(recording, "--lines").keySet())
        .anyMatch(s -> s.endsWith(frame("host", "host calls") + "_[j];" + guest() + "_[i]"));
  }

  @Test
  void interpretedFramesHaveTheirLinesAndPerfReadsTheRecording() {
    Path recording = record(java(25), "-Xint", "Shapes", 60);
    Map<String, Long> stacks = Footfall.folded(recording, "--lines");

    String callers = frame("main", "main repeats host") + "_[j];" + frame("repeat", "repeat calls");
    String callees = frame("host", "host calls") + "_[j];" + guest() + "_[j]";
    assertThat(stacks.keySet()).anyMatch(s -> s.contains(callers) && s.endsWith(callees));

    Run script = Run.attempt(directory, perf, "script", "-i", recording, "-G", "-F", "tid");
    assertThat(script.err()).isEmpty();
    assertThat(script.out().lines().count()).isEqualTo(count(stacks, _ -> true));
  }

  @Test
  void aChildJvmThatReusesAddressesKeepsEachOwnersSamples() {
    // By default, JDK 17 frees no compiled code in so short a run. Which addresses it then reuses
    // varies, so a dozen rounds are too few.
    List<String> freeing = List.of("-XX:+UseSerialGC", "-XX:SweeperThreshold=0");
    Path recording = record("sh", "-c", "\"$@\"; true", "sh", java(17), freeing, "Churn", 36);
    Map<String, Long> stacks = Footfall.folded(recording);

    assertThat(hasReusedAddress(recording)).isTrue();
    long odd = count(stacks, s -> s.matches(".*runOdd.*OddWork.spin.*"));
    long even = count(stacks, s -> s.matches(".*runEven.*EvnWork.spin.*"));
    assertThat(Math.min(odd, even)).isGreaterThan(150);
    assertThat(count(stacks, s -> s.matches(".*(runOdd.*EvnWork|runEven.*OddWork).*"))).isZero();
  }

  @Test
  void anAttachedJvmIsChangedOnlyOnRequestAndOnlyMeanwhile() throws Exception {
    Process target = start(java(21), "Shapes", 60_000);
    assertThat(target.inputReader().readLine()).isEqualTo("running");
    try (HotSpot jvm = HotSpot.open((int) target.pid())) {
      Path file = directory.resolve("attached.data");
      List<Object> attach = List.of("record", "-o", file, "-p", target.pid(), "--duration", 0.5);
      Footfall.output(attach);
      Run report = Footfall.attempt("report", file, "--format", "folded");
      assertThat(report.out()).contains("Shapes.main_[j];Shapes.repeat_");
      assertThat(report.err()).contains("compiled without DebugNonSafepoints");

      Footfall.output(attach, "--debug-non-safepoints");
      assertThat(jvm.recordsAllInlining()).isFalse();
    } finally {
      target.destroyForcibly();
    }
  }

  @Test
  void aKilledRecorderLeavesNamedFramesAndARunningJvm() throws Exception {
    Path file = directory.resolve("killed.data");
    Process target = start(java(25), "Shapes", 60_000);
    assertThat(target.inputReader().readLine()).isEqualTo("running");
    Process recorder = start(Footfall.process(), "record", "-o", file, "-p", target.pid());
    try {
      Waiting.until(() -> file.toFile().length() > 50_000 && namesJavaFrames(file));
      recorder.destroyForcibly().waitFor();
      assertThat(target.isAlive()).isTrue();
    } finally {
      recorder.destroyForcibly();
      target.destroyForcibly().waitFor();
    }
    assertThat(namesJavaFrames(file)).isTrue();
  }

  private static boolean namesJavaFrames(Path recording) {
    return Footfall.folded(recording).keySet().stream()
        .anyMatch(s -> s.matches(".*Shapes.main_.*Shapes.host_.*"));
  }

  /** A wrong step would show a method under one that never calls it. */
  private static void assertOnlyTrueCalls(Map<String, Long> stacks) {
    Map<String, String> callers =
        Map.of(
            "Shapes.guest_", "Shapes.host_",
            "Shapes.host_", "Shapes$$Lambda",
            "Shapes.dispatch_", "Shapes$$Lambda",
            "Shapes.copy_", "Shapes$$Lambda",
            "Shapes.fail_", "Shapes$$Lambda");
    for (String stack : stacks.keySet()) {
      String[] frames = stack.split(";", -1);
      for (int i = 2; i < frames.length; i++) {
        String caller = callers.get(frames[i].replaceFirst("\\[.]$", ""));
        if (caller != null && !frames[i - 1].startsWith("[")) {
          assertThat(frames[i - 1]).as(stack).startsWith(caller);
        }
      }
    }
  }

  private static boolean hasReusedAddress(Path recording) {
    Diagnostics diagnostics = new Diagnostics();
    CodeImage image =
        RecordedJvms.of(PerfData.open(recording, diagnostics), diagnostics).unwindingImage();
    for (Mapping odd : mappingsOf("OddWork.", image)) {
      for (Mapping even : mappingsOf("EvnWork.", image)) {
        if (odd.start() < even.end() && even.start() < odd.end()) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Mapping> mappingsOf(String prefix, CodeImage image) {
    return image.mappings().stream()
        .filter(m -> m.object().frames(0).stream().anyMatch(f -> f.function().startsWith(prefix)))
        .toList();
  }

  private Path record(Object... command) {
    Path file = directory.resolve(RECORDING);
    Run.output(
        directory,
        Footfall.process(),
        "record",
        RecordedJava.READABLE,
        "-o",
        file,
        "--",
        List.of(command));
    return file;
  }

  private Process start(Object... command) throws IOException {
    Path log = Files.createTempFile(directory, "error", null);
    return new ProcessBuilder(Run.words(command)).redirectError(log.toFile()).start();
  }

  /** With -Xbatch, what is compiled by when does not depend on the compilers' share of the CPU. */
  private static List<Object> java(int release) {
    Path java = Tools.jdk(release).resolve("bin/java");
    return List.of(java, "-Xbatch", "-cp", classes);
  }

  private static String guest() {
    return frame("guest", "guest divides");
  }

  private static String frame(String method, String comment) {
    return "Shapes." + method + " (Shapes.java:" + JavaFixtures.lineOf("Shapes", comment) + ")";
  }

  private static long count(Map<String, Long> stacks, Predicate<String> chosen) {
    return stacks.keySet().stream().filter(chosen).mapToLong(stacks::get).sum();
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings of the JDK and of async-profiler, against the JDK's own {@code jfr}. */
class JfrTest {
  private static final Path BIN = Path.of(System.getProperty("java.home"), "bin");

  @TempDir static Path directory;
  private static Path jdk;

  @BeforeAll
  static void recordWithTheJdk() {
    Run.output(directory, BIN.resolve("javac"), "-d", ".", Project.fixture("jfr/Busy.java"));
    jdk = directory.resolve("jdk.jfr");
    run("-XX:StartFlightRecording=settings=profile,filename=" + jdk);
  }

  private static void run(String option) {
    Run.output(directory, BIN.resolve("java"), option, "-cp", ".", "Busy");
  }

  private static String summary(Path file) {
    return Run.output(directory, BIN.resolve("jfr"), "summary", file);
  }

  private static long count(String summary, String types) {
    Matcher rows = Pattern.compile(" \\w+\\.(?:" + types + ") +(\\d+)").matcher(summary);
    long count = rows.results().mapToLong(row -> Long.parseLong(row.group(1))).sum();
    assertThat(count).as(types).isPositive();
    return count;
  }

  private static long samples(Object... arguments) {
    return Footfall.folded(arguments).values().stream().mapToLong(count -> count).sum();
  }

  @Test
  void theJdksSamplesAreThoseOfItsSummary() {
    String summary = summary(jdk);

    assertThat(samples(jdk)).isEqualTo(count(summary, "ExecutionSample"));
    assertThat(samples(jdk, "-e", "alloc")).isEqualTo(count(summary, "ObjectAllocationSample"));
    assertThat(samples(jdk, "-e", "lock")).isEqualTo(count(summary, "JavaMonitorEnter"));
    assertThat(Footfall.output("report", jdk).lines().findFirst().orElseThrow())
        .endsWith("of cpu, %.3f s".formatted(samples(jdk) * 0.01));
  }

  @Test
  void stacksHaveTheirThreadsLinesAndClasses() {
    assertThat(Footfall.folded(jdk, "--lines", "--comm", "worker one").keySet())
        .allMatch(stack -> stack.startsWith("worker one;java.lang.Thread.run ("))
        .anyMatch(stack -> stack.contains("Busy.work (Busy:19)_[j];Busy.spin (Busy:"));
    assertThat(Footfall.folded(jdk, "-e", "alloc").keySet())
        .anyMatch(stack -> stack.endsWith("Busy.work_[j];byte[]"));
    assertThat(Footfall.output("report", jdk, "-e", "alloc")).contains(" bytes\n");
    assertThat(samples(jdk, "--time", "0%-80%")).isLessThan(samples(jdk));
    assertThat(Footfall.output("diff", jdk, jdk, "--format=folded"))
        .containsPattern(";Busy.spin_\\[j] (\\d+) \\1\n");
    assertThat(Footfall.output("report", jdk, "--format", "html")).contains("<html");
  }

  @Test
  void ourOwnOutputReadsBackWithItsThreads() {
    Path pprof = directory.resolve("jdk.pb.gz");
    Footfall.output("report", jdk, "-e", "alloc", "-o", pprof);
    assertThat(Footfall.folded(pprof)).isEqualTo(Footfall.folded(jdk, "-e", "alloc"));

    Path folded = directory.resolve("jdk.folded");
    Footfall.output("report", jdk, "-o", folded);

    assertThat(Footfall.folded(folded, "--comm", "main").keySet())
        .isNotEmpty()
        .isEqualTo(Footfall.folded(jdk, "--comm", "main").keySet());
  }

  @Test
  void asyncProfilersSamplesAreThoseOfTheSummary() {
    Path agent = Tools.installed("async-profiler/libasyncProfiler.so");
    Path file = directory.resolve("async.jfr");
    run("-agentpath:" + agent + "=start,event=itimer,wall=20ms,alloc,lock,file=" + file);
    String summary = summary(file);

    assertThat(samples(file)).isEqualTo(count(summary, "ExecutionSample"));
    assertThat(samples(file, "-e", "wall")).isEqualTo(count(summary, "WallClockSample"));
    assertThat(samples(file, "-e", "alloc")).isEqualTo(count(summary, "ObjectAllocation\\w+TLAB"));
    assertThat(samples(file, "-e", "lock"))
        .isEqualTo(count(summary, "JavaMonitorEnter|ThreadPark"));
    assertThat(Footfall.folded(file, "-e", "wall").keySet())
        .anyMatch(stack -> stack.matches(".*Busy.work_\\[j];.*ObjectMonitor::enter.*\\[off-cpu]"));
  }

  @Test
  void aRecordingThatWasCutShortGivesItsWholeChunks() throws IOException {
    byte[] whole = Files.readAllBytes(jdk);
    Path cut = Files.write(directory.resolve("cut.jfr"), whole);
    Files.write(cut, Arrays.copyOf(whole, whole.length / 2), StandardOpenOption.APPEND);

    assertThat(samples(cut)).isEqualTo(samples(jdk));
    assertThat(Footfall.attempt("report", cut).err()).contains("a chunk is cut short");
  }

  @Test
  void damageGivesAResultOrAMessage() throws IOException {
    byte[] whole = Files.readAllBytes(jdk);
    Random random = new Random(1);
    for (int trial = 0; trial < 10; trial++) {
      byte[] damaged = whole.clone();
      for (int flips = 0; flips < 5; flips++) {
        damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(7));
      }
      Path file = Files.write(directory.resolve("damaged" + trial), damaged);

      assertThat(Footfall.attempt("report", file).err()).doesNotContain("internal error");
    }
  }
}

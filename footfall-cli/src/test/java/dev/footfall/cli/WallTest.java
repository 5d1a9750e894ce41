package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingSession;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --wall} on real processes. */
class WallTest {
  @TempDir Path directory;

  /** A program that has said that it is ready. It fails if a wait of its is interrupted. */
  private record Ready(Process process) implements AutoCloseable {
    static Ready start(Object... command) throws IOException {
      Process process = new ProcessBuilder(Run.words(command)).start();
      assertThat(process.inputReader().readLine()).isEqualTo("ready");
      return new Ready(process);
    }

    @Override
    public void close() throws IOException {
      process.getOutputStream().close();
      assertThat(process.onExit().join().exitValue()).isZero();
    }
  }

  @BeforeAll
  static void mayRecord() {
    Tools.assumeRecording();
  }

  @Test
  void anOrdinaryUserGetsEachPhaseWithinThreePointsOfItsOwnTiming() throws IOException {
    Path file = directory.resolve("perf.data");
    String timings =
        Run.output(
            directory,
            aheadOfOthers(),
            ordinaryUser(),
            Footfall.process(),
            "record",
            "--wall",
            build("-O2"),
            "phases");
    Map<String, Long> own = new HashMap<>();
    timings.lines().map(line -> line.split(" ")).forEach(w -> own.put(w[0], Long.valueOf(w[1])));
    Map<String, Long> stacks = folded(file);

    double timed = own.values().stream().mapToLong(Long::longValue).sum();

    assertThat(own).hasSize(3);
    double planned = 36 * 60e6;
    assumeTrue(
        timed < 1.1 * planned, "a thread is seldom asleep for 0.2 ms on so crowded a machine");
    // Not as shares of its life, of which a busy machine may spend much on its start.
    own.forEach((phase, time) ->
        assertThat(weight(stacks, "waits;.*;" + phase + "(;.*)?"))
            .as(phase)
            .isCloseTo(time, within(0.03 * timed)));
    assertThat(stacks.keySet())
        .anyMatch(stack -> stack.matches(".*;main;.*short_sleeps;.*;\\[off-cpu: sleep]"))
        .anyMatch(stack -> stack.matches(".*;main;.*wait_for_lock;.*;\\[off-cpu: lock]"));
  }

  /** Without optimization every frame needs the frame pointer, which the kernel does not tell. */
  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void threadsThatWereBlockedBeforeHaveWholeStacksAndReasons(String flag) throws IOException {
    Path file = directory.resolve("perf.data");
    try (Ready target = Ready.start(build(flag), "reasons")) {
      Footfall.output("record", "--wall", "-p", target.process.pid(), "--duration", 1, "-o", file);
    }
    Map<String, Long> stacks = folded(file, "--no-inline");
    double each = weight(stacks, ".*") / 6;

    assertThat(each).isGreaterThan(0.8e9);
    for (String stack :
        List.of(
            "main;.*pipe]",
            "on_socket;read_from;[^;]*read;\\[off-cpu: network]",
            "on_pipe;[^;]*read;\\[off-cpu: pipe]",
            "on_epoll;epoll_wait;\\[off-cpu: poll]",
            "on_lock;.*\\[off-cpu: lock]",
            "deep_asleep;(descend;){201}[^;]*sleep;.*\\[off-cpu: sleep]")) {
      assertThat(weight(stacks, "waits;(_start;.*|[^;]*(clone3?|libc[^;]*);[^;]*);" + stack))
          .as("%s in %s", stack, stacks)
          .isCloseTo(each, withinPercentage(5));
    }
  }

  @Test
  void sleepersAreOnePoolThatIsSetAsideAndThatFormatsForProgramsKeep() throws Exception {
    Path file = directory.resolve("perf.data");
    try (Ready target = Ready.start(build("-O2"), "sleepers", 300)) {
      ProfileRecorder recorder = new ProfileRecorder().wall(true).compressionLevel(0);
      recorder.duration(Duration.ofSeconds(1)).attach(target.process.pid(), file).await();
    }
    Profile profile = Profile.read(file);
    Map<String, Long> stacks = folded(file);

    assertThat(profile.event() + " " + profile.unit()).isEqualTo("wall nanoseconds");
    assertThat(profile.idleWeight()).isCloseTo(profile.weight(), withinPercentage(1));
    assertThat(weight(stacks, ".*")).isEqualTo((double) profile.weight());
    assertThat(weight(stacks, "sleeper-\\*;.*;sleeper;.*\\[off-cpu: sleep]"))
        .isCloseTo(profile.weight() * 300.0 / 301, withinPercentage(1));
    assertThat(profile.samples()).isLessThan(2000);
    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("yzyqjxqk");
    assertThat(Footfall.output("script", file)).contains(" wall: ", "[off-cpu: sleep]");
  }

  @Test
  void eachRotatedFileHasTheThreadsThatStayBlocked() throws IOException {
    ProfileRecorder recorder = new ProfileRecorder().wall(true).switchOutput(Duration.ofSeconds(1));
    Map<Path, Map<String, Long>> parts = new HashMap<>();
    try (Ready target = Ready.start(build("-O2"), "reasons");
        RecordingSession _ =
            recorder.attach(target.process.pid(), directory.resolve("perf.data"))) {
      Waiting.until(() -> {
        for (Path file : Service.finishedFiles(directory)) {
          parts.computeIfAbsent(file, WallTest::folded);
        }
        return longParts(parts).size() >= 2;
      });
    }

    for (Map<String, Long> stacks : longParts(parts)) {
      assertThat(weight(stacks, ".*;on_lock;.*\\[off-cpu: lock]"))
          .isCloseTo(weight(stacks, ".*") / 6, withinPercentage(5));
    }
  }

  /** After a late switch the next comes soon, maybe before any stack has been read. */
  private static List<Map<String, Long>> longParts(Map<Path, Map<String, Long>> parts) {
    return parts.values().stream().filter(stacks -> weight(stacks, ".*") / 6 > 0.8e9).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void javaLocksLeadUnderTheMethodsThatWantedThem(int jdk) {
    Path bin = Tools.jdk(jdk).resolve("bin");
    Run.output(directory, bin.resolve("javac"), "-d", ".", Project.fixture("record/Waiters.java"));
    Path file = directory.resolve("perf.data");
    String table = "";
    // On a crowded machine, the recorder may need more than the first run to catch up with a JVM's
    // start.
    for (int seconds = 2; seconds <= 32 && !showsBothSleeps(table); seconds *= 4) {
      Run.output(
          directory,
          List.of(aheadOfOthers(), Footfall.process(), "record", "--wall"),
          List.of(bin.resolve("java"), "-cp", ".", "Waiters", seconds));
      table = Footfall.output("report", file);
    }

    // Five threads wait for each lock while one sleeps with it.
    assertThat(table.lines().takeWhile(row -> !row.matches(".* sleep +Waiters.wants.*")))
        .as(table)
        .anyMatch(
            row -> row.matches(".* lock +Waiters.wantsMonitor +ObjectMonitor::enter.* pool-.*"))
        .anyMatch(
            row -> row.matches(".* lock +Waiters.wantsLock +\\S+ReentrantLock.lock +pool-.*"));
    assertThat(table)
        .containsPattern("sleep +Waiters.wantsLock +java.lang.Thread.sleep")
        .contains("# set aside: ", " of cpu-clock")
        .doesNotContainPattern("lock +\\S+getTask");
    assertThat(Footfall.attempt("diff", file, file).err()).contains("set aside; --idle compares");
    assertThat(Footfall.output("report", "--idle", file))
        .containsPattern("# idle: .*\n.*\n.* lock +\\S+ThreadPoolExecutor.getTask +pool-");
  }

  @Test
  void aStoredRecordingKeepsItsReasons() {
    assertThat(Footfall.leaves(Project.fixture("formats/wall-1.data")))
        .containsKeys(
            "[off-cpu: sleep]",
            "[off-cpu: lock]",
            "[off-cpu: poll]",
            "[off-cpu: network]",
            "[off-cpu: pipe]",
            "[off-cpu: runnable]");
  }

  @Test
  void rootSeesWhereInTheKernelAThreadWaitsForTheDisk() {
    assumeTrue(Run.attempt(directory, "cat", "/proc/self/stack").status() == 0, "it needs root");
    assumeFalse(Run.output(directory, "stat", "-fc%T", ".").contains("tmpfs"), "there is no disk");
    Run.output(
        directory,
        List.of(Footfall.process(), "record", "--wall", "--duration", 2),
        List.of("dd", "if=/dev/zero", "of=data", "bs=4k", "count=5000", "oflag=dsync"));

    assertThat(folded(directory.resolve("perf.data")).keySet())
        .anyMatch(stack -> stack.matches("dd;.*write;.*vfs_write_\\[k];.*\\[off-cpu: disk]"));
  }

  @Test
  void perfAndPprofReadBothEvents() {
    Path file = directory.resolve("perf.data");
    Run.output(directory, Footfall.process(), "record", "--wall", build("-O2"), "phases");
    Footfall.output("report", file, "-o", directory.resolve("both.pb.gz"));

    assertThat(Run.output(directory, Tools.recordingPerf(), "report", "--stdio", "-i", file))
        .contains("event 'cpu-clock", "compute");
    List<Object> pprof = List.of(Tools.installed("pprof/pprof"), "-top");
    assertThat(Run.output(directory, pprof, "both.pb.gz"))
        .contains("Type: wall", "[off-cpu: lock]");
    assertThat(Run.output(directory, pprof, "-sample_index=2", "both.pb.gz"))
        .contains("Type: cpu-clock", "compute")
        .doesNotContain("[off-cpu");
  }

  private Path build(String flag) {
    Path program = directory.resolve("waits");
    Path source = Project.fixture("record/waits.c");
    Run.output(directory, Tools.require("gcc"), flag, "-pthread", source, "-o", program);
    return program;
  }

  private static boolean showsBothSleeps(String table) {
    return table.lines().filter(row -> row.matches(".* sleep +Waiters.wants.*")).count() >= 2;
  }

  /** Short waits are seen only by a recorder that gets a CPU while they last. */
  private static List<Object> aheadOfOthers() {
    return System.getProperty("user.name").equals("root") ? List.of("nice", "-n", -15) : List.of();
  }

  /** Root keeps only the right to read files, since the class path may be in its home. */
  private List<Object> ordinaryUser() throws IOException {
    if (!System.getProperty("user.name").equals("root")) {
      return List.of();
    }
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    return List.of(
        Tools.require("setpriv"),
        List.of("--reuid=65534", "--regid=65534", "--clear-groups"),
        List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"));
  }

  /** The nanoseconds of each stack. */
  private static Map<String, Long> folded(Object... args) {
    return Footfall.output("report", "--format", "folded", List.of(args))
        .lines()
        .map(line -> line.split(" (?=\\d+$)"))
        .collect(Collectors.toMap(line -> line[0], line -> Long.valueOf(line[1])));
  }

  private static double weight(Map<String, Long> stacks, String pattern) {
    return stacks.entrySet().stream()
        .filter(stack -> stack.getKey().matches(pattern))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}

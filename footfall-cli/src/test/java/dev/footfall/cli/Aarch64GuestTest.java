package dev.footfall.cli;

import static java.lang.annotation.RetentionPolicy.RUNTIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records in an emulated AArch64 machine with pointer authentication, and reads on the host. */
class Aarch64GuestTest {
  private static final String SIGNING = "-O2 -g -march=armv8.3-a -mbranch-protection=standard";
  private static final String NO_TABLES = "-O2 -fno-asynchronous-unwind-tables -fno-unwind-tables";

  /** At the default rate, a slow emulator would do little but take samples. */
  private static final List<String> RECORD = List.of("record", "-F", "99");

  /** Runs under {@code ./build guest} only. */
  @Retention(RUNTIME)
  @EnabledIfSystemProperty(named = "footfall.guest", matches = "all")
  private @interface Slow {}

  @TempDir static Path directory;
  private static Guest guest;

  @BeforeAll
  static void boot() throws IOException {
    guest = Guest.boot(Guest.Machine.AARCH64, directory);
    guest.compile(SIGNING, "record/leaves.c", "signing");
    guest.compile(NO_TABLES, "record/leaves.c", "bare");
  }

  @AfterAll
  static void stop() {
    if (guest != null) {
      guest.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "fp"})
  void leavesProloguesAndHandlersHaveTheirCallers(String method) {
    String programs = "./signing 1000 leaf calls signal thread; ./bare 1000 leaf calls";
    Map<String, Long> stacks = record(method, "--call-graph", method, "--", "sh", "-c", programs);

    String callers = "(;main|;main;calls;brief|;main;raiser;.*;handler|;worker)";
    assertShare(stacks, ";leaf$", callers + ";middle;leaf$", 0.99);
    assertShare(stacks, ";middle$", callers + ";middle$", 0.99, 1);
    assertThat(Footfall.output("script", directory.resolve(method + ".data")))
        .containsPattern(" leaf\\+.*\n.* middle\\+")
        .doesNotContainPattern(" leaf\\+.*\n.* main\\+");
    assertShare(stacks, ";brief$", ";main;calls;brief$", 0.99, 1);
  }

  @Test
  void javaStacksReachMain() {
    JavaFixtures.compile("Tiers", directory);
    // It outlives the recorder, which under emulation may be seconds behind in reading its code.
    guest.output("java -cp . Tiers 3600000 >/dev/null 2>&1 & echo $! >/run/tiers.pid");
    String pid = guest.output("cat /run/tiers.pid").strip();
    Map<String, Long> stacks;
    try {
      guest.output(
          "cd /proc/"
              + pid
              + "; until grep -q Compiler task/*/comm; do test -e stat; sleep 1; done");
      stacks = record("java", "-p", pid, "--duration", "10");
    } finally {
      guest.output("kill -9 " + pid);
    }

    assertShare(stacks, "^main;.*(_\\[j]|\\[unwinding|\\[truncated)", ";JavaMain;", 0.95);
    assertShare(stacks, ";Tiers\\.(dispatch|recurse|collect|fail)", ";Tiers\\.main", 0.95);
  }

  @Test
  @Slow
  void waitsHaveTheirCallers() {
    guest.compile(SIGNING, "record/waits.c", "waits");
    Map<String, Long> stacks =
        record("wall", "--wall", "--", "sh", "-c", "sleep 10 | ./waits reasons");

    assertThat(stacks.keySet())
        .anyMatch(stack -> stack.matches(".*;on_socket;read_from;.*\\[off-cpu.*"))
        .anyMatch(stack -> stack.matches(".*;on_pipe;.*\\[off-cpu.*"))
        .anyMatch(stack -> stack.matches(".*;on_lock;\\w*pthread_mutex_lock;.*\\[off-cpu.*"))
        .anyMatch(stack -> stack.matches(".*;deep_asleep(;descend){201};sleep;.*\\[off-cpu.*"));
  }

  @Test
  @Slow
  void pythonFramesAreWovenIn() throws IOException {
    Files.copy(Project.fixture("python/split.py"), directory.resolve("split.py"));
    Map<String, Long> stacks = record("python", "--", "python3", "split.py", "10");

    assertShare(stacks, "py::work", "py::Load\\.(heavy|light)[^;]*;py::work", 0.8);
  }

  @Test
  @Slow
  void goStacksCrossToTheirGoroutines() {
    Run.output(
        directory,
        List.of("env", "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=1", "GOARCH=arm64"),
        "CC=" + Tools.require("aarch64-linux-gnu-gcc"),
        List.of(Tools.installed("go/bin/go"), "build", Project.fixture("go/paths.go")));
    Map<String, Long> stacks =
        record("go", "--", "./paths", "2000", "leaf", "c", "callback", "signals");

    Map<String, Long> waits = record("gowall", "--wall", "--", "./paths", "2000", "sleep");

    assertShare(
        waits, ";runtime\\.futex;\\[off", ";runtime\\.futexsleep;runtime\\.futex;|wakeup", 0.9, 1);
    assertShare(stacks, ";spin_in_c$", ";main\\.main;.*;spin_in_c$", 0.95);
    assertShare(stacks, ";main\\.leaf", ";runtime\\.main;main\\.main;", 0.95);
  }

  @Test
  @Slow
  void allocationsHaveTheirSites() {
    JavaFixtures.compile("Sites", directory);
    record("alloc", "--alloc", "--", "java", "-cp", ".", "Sites", "small", "10");

    assertThat(stacksOf("alloc", "--event", "alloc").keySet())
        .anyMatch(stack -> stack.endsWith(";Sites.main_[j];Sites.first_[j];byte[]"))
        .anyMatch(stack -> stack.endsWith(";Sites.main_[j];Sites.second_[j];Sites$Point"));
  }

  @Test
  @Slow
  void probesCountExactly() {
    guest.compile(
        SIGNING + " -idirafter /usr/include/x86_64-linux-gnu", "probes/values.c", "values");
    guest.compile(SIGNING, "probes/signed.c", "signed");

    assertThat(
            output("probe", "values", "visit delta text item->id", "app:round", "--", "./values"))
        .containsPattern("10 +delta=-21 text=\"hello\" id=4")
        .containsPattern("10 +arg1=4 .*arg3=42");
    assertThat(output("probe", "signed", "outer%return $retval", "--", "./signed"))
        .containsPattern("25 +retval=43");
    assertThat(output("probe", "--latency", "signed", "outer", "--", "./signed"))
        .contains("25 calls");
  }

  @Test
  @Slow
  void aTailCallIsTimedToItsReturn() {
    guest.compile(SIGNING, "probes/signed.c", "tail");

    assertThat(output("probe", "--latency", "tail", "forward $retval", "--", "./tail"))
        .contains("latency of 25 calls")
        .containsPattern("25 +retval=43");
  }

  @Test
  @Slow
  void clangUsesAProfileOfAddresses() {
    Path clang = Tools.require("clang-19");
    List<Object> build =
        List.of(
            List.of(clang, "--target=aarch64-linux-gnu", "-fuse-ld=lld", "-O2", "-w"),
            List.of("-gline-tables-only", "-fdebug-info-for-profiling"),
            Project.fixture("record/leaves.c"));
    Run.output(directory, build, "-o", "trained");
    record("pgo", "--", "./trained", "3000", "leaf");
    Path profile = directory.resolve("trained.prof");
    Footfall.output(
        "pgo",
        directory.resolve("pgo.data"),
        "--binary",
        directory.resolve("trained"),
        "-o",
        profile);

    String optimized =
        Run.output(directory, build, "-fprofile-sample-use=" + profile, "-S", "-emit-llvm", "-o-");

    assertThat(optimized).containsPattern("\"function_entry_count\", i64 [1-9]");
  }

  @Test
  @Slow
  void theArchiveRuns() throws IOException {
    Path dist = Project.root().resolve("target/dist");
    assumeTrue(Files.isDirectory(dist), "needs the packages, which ./build makes");
    try (Stream<Path> files = Files.list(dist)) {
      Path archive =
          files.filter(file -> file.toString().endsWith("-aarch64.tar.gz")).findAny().orElseThrow();
      Run.output(
          directory, "tar", "-xzf", archive, "--one-top-level=archive", "--strip-components=1");
    }

    guest.output(
        """
        cp -R archive /opt
        export FOOTFALL_STARTUP_CACHE= JAVA_HOME=/nowhere
        /opt/archive/bin/footfall record -F 99 -o archive.data -- ./signing 2000 leaf
        """);

    assertShare(stacksOf("archive"), ";leaf$", ";main;middle;leaf$", 0.99);
  }

  private static String output(Object... args) {
    Run run = guest.footfall(args);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  private static Map<String, Long> record(String name, Object... args) {
    output(RECORD, "-o", name + ".data", List.of(args));
    return stacksOf(name);
  }

  /** Without the kernel's frames. */
  private static Map<String, Long> stacksOf(String name, Object... args) {
    Map<String, Long> stacks = new TreeMap<>();
    Footfall.folded(directory.resolve(name + ".data"), "--symfs", guest.root(), List.of(args))
        .forEach(
            (stack, count) -> stacks.merge(stack.replaceAll(";[^;]*_\\[k]", ""), count, Long::sum));
    return stacks;
  }

  private static void assertShare(
      Map<String, Long> stacks, String among, String right, double least) {
    assertShare(stacks, among, right, least, 20);
  }

  private static void assertShare(
      Map<String, Long> stacks, String among, String right, double least, int fewestSamples) {
    Map<String, Long> chosen = new TreeMap<>(stacks);
    chosen.keySet().removeIf(Pattern.compile(among).asPredicate().negate());
    Map<String, Long> wrong = new TreeMap<>(chosen);
    wrong.keySet().removeIf(Pattern.compile(right).asPredicate());

    assertThat(sum(chosen)).as("%s in %s", among, stacks).isGreaterThanOrEqualTo(fewestSamples);
    assertThat((double) sum(wrong)).as("%s", wrong).isLessThanOrEqualTo((1 - least) * sum(chosen));
  }

  private static long sum(Map<String, Long> stacks) {
    return stacks.values().stream().mapToLong(Long::longValue).sum();
  }
}

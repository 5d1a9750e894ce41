package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** By default, stacks are unwound while they are recorded. */
class AutoStacksTest {
  private static final String SECRET = "xyzzy-42-plugh-1729";

  @TempDir Path directory;

  @BeforeAll
  static void mayRecord() {
    Tools.assumeRecording();
  }

  @Test
  void noMemoryOrRegisterOfTheProgramReachesTheRecording() throws IOException {
    Path program = build("secrets.c");
    for (String method : List.of("auto", "dwarf")) {
      Path file = directory.resolve(method + ".data");
      List<String> option = method.equals("auto") ? List.of() : List.of("--call-graph", method);
      Run.output(
          directory,
          "env",
          "SECRET=" + SECRET,
          Footfall.process(),
          "record",
          option,
          "-o",
          file,
          program);
      Path plain = directory.resolve(method + ".plain");
      Footfall.output("pack", file, "--uncompress", "-o", plain);

      assertThat(Footfall.folded(file).keySet()).anyMatch(stack -> stack.endsWith(";main;spin"));
      assertThat(Files.readString(plain, ISO_8859_1).contains(SECRET.substring(0, Long.BYTES)))
          .as(method)
          .isEqualTo(method.equals("dwarf"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-fomit-frame-pointer", "-static"})
  void hardPlacesUnwindToMain(String flag) {
    Path file = record(build("frames.c", flag, "-fno-builtin"), "signal", "vdso", "plt", "realign");
    Map<String, Long> stacks = Footfall.folded(file, "--no-inline");

    assertThat(share(stacks, stack -> stack.startsWith("frames;_start;"))).isGreaterThan(0.98);
    assertThat(stacks.keySet())
        .anyMatch(stack -> stack.matches("frames;_start;.*;main;raiser;.*;handler;spin"))
        .anyMatch(stack -> stack.matches("frames;_start;.*;main;clock_reader;.*clock_gettime.*"))
        .anyMatch(stack -> stack.matches("frames;_start;.*;main;realigned;spin"));
  }

  @Test
  void perfReadsTheChains() {
    Path file = record(build("frames.c"), "deep", "altstack");
    String script =
        Run.output(
                directory,
                Tools.recordingPerf(),
                "script",
                "-i",
                file,
                "-F",
                "ip,sym",
                "--max-stack",
                999)
            .replaceAll("\n\\s*[0-9a-f]+ ", ";");

    assertThat(script).contains(";spin" + ";descend".repeat(201) + ";main;", ";spin;handler;");
  }

  @Test
  void whyAStackWasCutIsStoredWithIt() {
    Path file = record(build("frames.c"), "altstack");

    assertThat(Footfall.folded(file).keySet())
        .anyMatch(stack -> stack.matches("frames;\\[truncated];.*handler;spin"));
    assertThat(Footfall.attempt("report", file).err())
        .contains("a signal handler ran on a stack of its own");
  }

  @Test
  void programsThatComeAndGoAndAreDeletedUnwind() {
    build("roots.c");
    String script = "for i in $(seq 30); do cp roots r$i; ./r$i 3 5000 10; rm r$i; done";
    Map<String, Long> stacks = Footfall.folded(record("sh", "-c", script));

    stacks.keySet().removeIf(stack -> !stack.contains(";leaf_"));
    assertThat(share(stacks, stack -> stack.contains(";main;root_"))).isGreaterThan(0.98);
  }

  /** The recursion takes 150 KB, so no copy reaches a root. */
  @ParameterizedTest
  @ValueSource(ints = {20, 700, 5_000, 40_000})
  void aRootIsNeverGuessed(int microsecondsATurn) {
    Map<String, Long> stacks = inLeaves(record(build("roots.c"), 300, microsecondsATurn, 700));

    assertThat(stacks.keySet())
        .isNotEmpty()
        .allMatch(stack ->
            stack.startsWith("roots;[truncated];descend;")
                || stack.matches("roots;_start;.*;main;root_(.)(;descend){301};leaf_\\1(;.*)?"));
  }

  @Test
  void aStackDeeperThanItsCopyIsJoinedToTheFramesThatStayed() {
    assumeWatchpoints();
    Map<String, Long> stacks = inLeaves(record(build("roots.c"), 300, 700_000, 1));

    assertThat(share(stacks, stack -> stack.matches(".*;main;root_(.);.*;leaf_\\1(;.*)?")))
        .isGreaterThan(0.8);
  }

  @Test
  void theRingOfALargeMachineHasRoomForWholeCopies() {
    Map<String, Long> stacks = inLeaves(record("-m", 128, build("roots.c"), 110, 100, 300));

    assertThat(share(stacks, stack -> stack.contains(";main;root_"))).isEqualTo(1);
  }

  @Test
  void anOrdinaryUserWithNoLockedMemoryGetsWholeStacks() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give up privileges");
    Tools.unprivilegedPerf();
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    // It keeps only the right to read files, since the class path may be in root's home.
    List<Object> nobody =
        List.of(
            List.of(Tools.require("prlimit"), "--memlock=0"),
            List.of(Tools.require("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"),
            List.of("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"));
    Run.output(directory, nobody, Footfall.process(), "record", build("roots.c"), 110, 100, 300);

    assertThat(share(inLeaves(directory.resolve("perf.data")), s -> s.contains(";main;root_")))
        .isEqualTo(1);
  }

  /** In the JVM's interpreter, a walk takes far longer than the time between two samples. */
  @Test
  void aRecorderThatCannotKeepUpShedsSamplesAndSaysSo() {
    Path file = directory.resolve("perf.data");
    Run run =
        Run.attempt(
            directory,
            List.of("env", "JDK_JAVA_OPTIONS=-Xint", Footfall.process()),
            List.of("record", "-F", 5000, "-o", file, build("roots.c"), 110, 100, 1000));

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).containsPattern("lost .* faster than the recorder could take them");
    assertThat(Footfall.attempt("report", file).err()).contains("samples lost while recording");
    assertThat(share(inLeaves(file), stack -> stack.contains(";main;root_"))).isEqualTo(1);
  }

  @Test
  void chainsThatWereOnceStoredKeepTheirFramesAndCauses() {
    Path stored = Project.fixture("formats/chains-1.data");

    assertThat(Footfall.folded(stored, "--symbol-dir", stored.getParent()).keySet())
        .containsExactly(
            "chains;[truncated];begin;returns_from_handler;handler;spin",
            "chains;_start;begin;spin");
    assertThat(Footfall.attempt("report", stored).err()).contains("on a stack of its own");
  }

  private void assumeWatchpoints() {
    Run run =
        Run.attempt(directory, Tools.recordingPerf(), "stat", "-e", "mem:0x1000/8:wu", "true");
    assumeTrue(run.status() == 0, "this machine has no watchpoints");
  }

  private static Map<String, Long> inLeaves(Path file) {
    Map<String, Long> stacks = Footfall.folded(file, "--no-inline");
    stacks.keySet().removeIf(stack -> !stack.contains(";leaf_"));
    return stacks;
  }

  private static double share(Map<String, Long> stacks, Predicate<String> chosen) {
    double all = 0;
    double some = 0;
    for (Map.Entry<String, Long> stack : stacks.entrySet()) {
      all += stack.getValue();
      some += chosen.test(stack.getKey()) ? stack.getValue() : 0;
    }
    return some / all;
  }

  private Path build(String source, String... flags) {
    Path program = directory.resolve(source.replace(".c", ""));
    Path file = Project.fixture("record/" + source);
    Run.output(directory, Tools.require("gcc"), "-O2", List.of(flags), file, "-o", program);
    return program;
  }

  private Path record(Object... command) {
    Path file = directory.resolve("perf.data");
    Run.output(directory, Footfall.process(), "record", "-o", file, List.of(command));
    return file;
  }
}

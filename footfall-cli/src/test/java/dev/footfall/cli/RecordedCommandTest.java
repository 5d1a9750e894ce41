package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What it is like to be a command under {@code record} and {@code profile}. */
@Timeout(120)
class RecordedCommandTest {
  /** Says each SIGINT that it gets, until its input ends. */
  private static final String COUNTER =
      "trap 'echo interrupted' INT; echo $$; until read -r _; do :; done; exit 5";

  @TempDir Path directory;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @Test
  void itHasTheSameArgumentsEnvironmentAndDescriptorsAsWithoutUs() {
    String describe = "cat /proc/$$/cmdline /proc/$$/environ | od -c; ls /proc/$$/fd; cat; cat <&5";
    String caller =
        "echo input | env -i LC_ALL=C odd.name=\"$(printf '\\377')\" \"$@\" /bin/sh -c \"$0\""
            + " \"$(printf 'caf\\303\\251 \\377')\" '' -o @file 5</proc/version";
    List<String> shell = List.of("sh", "-c", caller, describe);

    assertThat(Run.output(directory, shell, Footfall.process(), "record", "--"))
        .contains("input")
        .isEqualTo(Run.output(directory, shell));
  }

  @Test
  void noSignalIsBlockedInItAndItIgnoresOnlyWhatTheCallerDoes() {
    List<String> status = List.of("cat", "/proc/self/status");
    for (String caller : List.of("env", "nohup")) {
      String alone = Run.output(directory, caller, status);
      // glibc's own signals, from 32 on, are ignored in whatever this JVM spawns.
      long ignored = Long.parseLong(alone.split("SigIgn:\t", -1)[1], 0, 16, 16) & 0x7fffffff;

      assertThat(Run.output(directory, caller, Footfall.process(), "record", status))
          .contains("SigBlk:\t%016x\nSigIgn:\t%016x\n".formatted(0, ignored));
    }
  }

  @Test
  void itGetsASignalOnceWhetherThatIsSentToUsOrToTheGroup() throws Exception {
    for (String group : List.of("", "-")) {
      Process footfall = start("sh", "-c", COUNTER);
      BufferedReader out = footfall.inputReader(UTF_8);
      out.readLine();
      Waiting.until(() -> footfall.children().anyMatch(RecordedCommandTest::isWitness));

      Run.output(directory, "sh", "-c", "kill -INT " + group + footfall.pid());
      assertThat(out.readLine()).isEqualTo("interrupted");
      // The recording ends although the command has not.
      Waiting.until(() -> Footfall.attempt("info", "--strict", recording()).status() == 0);
      footfall.getOutputStream().write('\n');
      footfall.getOutputStream().close();

      assertThat(out.lines()).isEmpty();
      assertThat(footfall.waitFor()).isEqualTo(5);
    }
  }

  @Test
  void itRunsOnIfWeAreKilledAndTheSamplesSoFarCanBeRead() throws Exception {
    Process footfall = start("sh", "-c", "echo $$; while :; do :; done");
    int command = Integer.parseInt(footfall.inputReader(UTF_8).readLine());
    try {
      Waiting.until(() -> recording().toFile().length() > 10_000);
      footfall.destroyForcibly().waitFor();
      assertThat(Tasks.hasEnded(command)).isFalse();
    } finally {
      Signal.KILL.sendTo(command);
    }
    assertThat(Footfall.folded(recording()).keySet())
        .isNotEmpty()
        .allMatch(s -> s.startsWith("sh;"));
    assertThat(Footfall.attempt("report", recording()).err()).contains("unfinished");
    assertThat(Run.output(directory, Tools.unprivilegedPerf(), "script")).contains("sh ");
  }

  @Test
  void aJvmGetsPreciseDebugInformationUnlessTheUserSaysNo() {
    Path java = Tools.jdk(17).resolve("bin/java");
    List<Object> version = List.of("--", java, "-XX:+PrintCommandLineFlags", "-version");

    assertThat(Run.output(directory, Footfall.process(), "record", version))
        .contains("+DebugNonSafepoints");
    assertThat(Run.output(directory, Footfall.process(), "record", "--no-runtime-options", version))
        .contains("+PrintCommandLineFlags")
        .doesNotContain("DebugNonSafepoints");
  }

  @Test
  void profileNamesJavaScriptAndLeavesOnlyItsFlameGraph() {
    String script =
        "function sum() { while (process.cpuUsage().user < 1.3e6) for (let i = 0; i < 1e6; i++); } sum()";
    String out =
        Run.attempt(
                directory, Footfall.process(), "profile", "--", Tools.require("node"), "-e", script)
            .err();

    assertThat(out).contains("JS:sum").doesNotContain("MemoryChunk");
    assertThat(directory.toFile().list()).containsExactly("profile.html");
  }

  @Test
  void profileNamesTheFunctionsOfAPythonScript() throws IOException {
    Path script = directory.resolve("script");
    Files.writeString(
        script,
        """
        #!%s -B
        def inner(): return sum(i * i for i in range(1000))
        def outer():
            for _ in range(3000): inner()
        outer()
        """
            .formatted(Tools.installed("python313/bin/python3")));
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    Path folded = directory.resolve("out.folded");
    Footfall.output("profile", "-o", folded, script);

    assertThat(Files.readString(folded)).containsPattern(";Py_BytesMain;.*;py::outer.*;py::inner");
  }

  private static boolean isWitness(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("/cat");
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }

  /** footfall leads a process group of its own. */
  private Process start(Object... command) throws IOException {
    List<String> words =
        Run.words(Tools.require("setsid"), Footfall.process(), "record", "--", List.of(command));
    return new ProcessBuilder(words).directory(directory.toFile()).start();
  }
}

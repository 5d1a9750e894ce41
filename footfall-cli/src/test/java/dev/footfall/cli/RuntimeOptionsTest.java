package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What footfall adds to a runtime gives names, changes nothing, and leaves nothing behind. */
@Timeout(120)
class RuntimeOptionsTest {
  @TempDir Path directory;
  @TempDir Path temporary;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @AfterEach
  void nothingIsLeftInTheTemporaryDirectory() {
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void nodeAndItsWorkersAndChildrenSeeNothingOfOursAndAreNamed() {
    for (Path node : List.of(Tools.require("node"), Tools.installed("node24/bin/node"))) {
      assertRunsAsAlone(node, Project.fixture("runtimes/sees.js"));

      assertThat(directory.toFile().list()).containsExactly("perf.data");
      assertThat(stacksOf(recording())).contains("JS:onlyInChild");
      recording().toFile().delete();
    }
  }

  @Test
  void cachedCodeAndSnapshotsWorkAcrossRecordedAndPlainRuns() throws IOException {
    List<Object> cached = List.of(Tools.require("node"), Project.fixture("runtimes/cached.js"));
    Run.output(directory, cached, "make");
    assertThat(record(cached).out()).isEqualTo("accepted 42\n");
    record(cached, "make");
    assertThat(Run.output(directory, cached)).isEqualTo("accepted 42\n");

    Files.writeString(directory.resolve("entry.js"), "globalThis.kept = 7;");
    Files.writeString(directory.resolve("main.js"), "console.log(kept);");
    List<Object> snapshot = List.of(Tools.require("node"), "--snapshot-blob", "blob");
    Run.output(directory, snapshot, "--build-snapshot", "entry.js");
    assertRunsAsAlone(snapshot, "main.js");
  }

  @Test
  void aNodeThatASignalEndsHasItsLastFunctionsNamedAlsoInAPack() {
    String program =
        "(function last() { while (process.cpuUsage().user < 1.3e6) for (let i = 0; i < 1e6; i++); })();"
            + " process.kill(process.pid, 'SIGKILL')";
    assertThat(record(Tools.require("node"), "-e", program).status()).isEqualTo(137);
    Path pack = directory.resolve("run.pack");
    Footfall.output("pack", recording(), "-o", pack);

    assertThat(Footfall.output("report", "--limit", "1", pack)).contains("JS:last");
  }

  @Test
  void aDumpThatTheUserAskedForStays() {
    Run run = record(Tools.require("node"), "--perf-prof", "-p", "process.pid + ''");

    assertThat(directory.resolve("jit-" + run.out().strip() + ".dump")).isNotEmptyFile();
  }

  @Test
  void pythonSeesNothingOfOursRecursesAsDeepAndIsNamed() throws IOException {
    Files.writeString(directory.resolve("sitecustomize.py"), "print('the user\\'s own')\n");
    List<Object> python = List.of(Tools.installed("python313/bin/python3"), "-B");
    for (String path : List.of("PYTHONPATH=", "PYTHONPATH=" + directory, "OTHER=1")) {
      List<Object> command = List.of(python, Project.fixture("runtimes/sees.py"));
      Run run = Run.attempt(directory, "env", path, footfall(), "record", "--", command);

      assertThat(run.out()).isEqualTo(Run.output(directory, "env", path, command));
      assertThat(run.err()).doesNotContain("warning");
    }
    assertThat(stacksOf(recording())).contains("py::spin");
  }

  /** 3.12.1 allows only 750 calls through its trampolines. */
  @Test
  void soDoesAnEarlyPython312() {
    assertRunsAsAlone(
        Tools.installed("python312/bin/python3"), Project.fixture("runtimes/sees.py"));

    assertThat(stacksOf(recording())).contains("py::");
  }

  @Test
  void aVersionManagersShimGivesNames() throws IOException {
    Path shims = Files.createDirectory(directory.resolve("shims"));
    Path python = Tools.installed("python313/bin/python3");
    Path shim = script(shims.resolve("python3"), "exec '" + python + "' \"$@\"");

    record(
        shim,
        "-c",
        "import time\ndef spin():\n  while time.process_time() < 1: sum(range(9999))\nspin()");

    assertThat(stacksOf(recording())).contains("py::spin");
  }

  @Test
  void whatIsOnlyNamedLikeARuntimeGetsNothing() throws IOException {
    assertRunsAsAlone(script(directory.resolve("python3"), "echo \"$@\" $PYTHONPATH"), "app.py");
    assertRunsAsAlone(Files.copy(Tools.require("echo"), directory.resolve("node")), "app.js");

    // The layout of a jlink image with a launcher.
    Files.createFile(Files.createDirectories(directory.resolve("lib/server")).resolve("libjvm.so"));
    Path bin = Files.createDirectory(directory.resolve("bin"));
    assertRunsAsAlone(script(bin.resolve("app"), "echo \"$@\""), "argument");
  }

  /** The sample is made up: a dump that is cut short, and the map that completes it. */
  @Test
  void aStoredRecordingHasItsDumpAndANewerFormatIsTold() throws IOException {
    Path stored = Project.fixture("formats/jit-1.data");
    assertThat(Footfall.leaves(stored, "--strict"))
        .isEqualTo(Map.of("JS:whole app.js:1:1_[j]", 2L, "JS:cut app.js:2:1_[j]", 1L));

    String bytes = Files.readString(stored, ISO_8859_1).replace("footfJIT\0\1", "footfJIT\0\2");
    Run run = Footfall.attempt("report", Files.writeString(recording(), bytes, ISO_8859_1));
    assertThat(run.err()).contains("format 2, which needs a newer footfall");
  }

  private void assertRunsAsAlone(Object... command) {
    String alone = Run.output(directory, command);
    Run run = record(command);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo(alone);
  }

  private Run record(Object... command) {
    return Run.attempt(directory, footfall(), "record", "--", List.of(command));
  }

  private List<String> footfall() {
    List<String> words = Run.words(Footfall.process());
    words.add(1, "-Djava.io.tmpdir=" + temporary);
    return words;
  }

  private static String stacksOf(Path recording) {
    return String.join("\n", Footfall.folded(recording).keySet());
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }

  private static Path script(Path file, String line) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + line + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}

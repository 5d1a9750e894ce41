package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Python frames in real recordings. The field suite has every version, and the exact shares. */
@Timeout(120)
class PythonTest {
  /** Debian's, which is stripped. */
  private static final Path DEBIAN = Path.of("/usr/bin/python3");

  @TempDir Path directory;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @Test
  void generatorsTasksThreadsChildrenAndExtensionsStandUnderTheirCallers() {
    Path shapes = Project.fixture("python/shapes.py");
    Path python = Tools.installed("python314/bin/python3");
    record("--wall", "-F", 999, "sh", "-c", "\"$@\"; true", "sh", python, shapes, 0.25);

    Map<String, Long> cpu = Footfall.folded(recording(), "-e", "cpu-clock");
    for (String stack :
        List.of(
            chain("<module>", "in_generator", "produce", "spin"),
            chain("Handle._run", "outer_task", "inner_task", "busy", "spin"),
            chain("Thread.run", "in_thread", "busy", "spin"),
            "_launch.*" + chain("BaseProcess.run", "in_child", "busy", "spin"),
            "spawn_main.*" + chain("BaseProcess.run", "in_child", "busy", "spin"),
            chain("<module>", "in_extension") + ";.*deflate")) {
      assertThat(weightOf(cpu, stack)).as(stack).isPositive();
    }
    assertThat(weightOf(cpu, "py::.*_PyEval_EvalFrameDefault")).isZero();
    assertThat(Footfall.output("report", "--all-frames", "--format", "folded", recording()))
        .containsPattern("py::in_generator[^;]*;_PyEval_EvalFrameDefault;.*;py::produce");
    assertThat(Footfall.leaves(recording(), "--lines").keySet())
        .anyMatch(leaf -> leaf.startsWith("py::spin") && leaf.contains("shapes.py:21"));

    // The two have the same native stack.
    Map<String, Long> wall = Footfall.folded(recording(), "-e", "wall");
    assertThat(weightOf(wall, chain("<module>", "doze") + ".*off-cpu"))
        .isGreaterThan(weightOf(wall, chain("<module>", "nap") + ".*off-cpu"));
    assertThat(weightOf(wall, chain("<module>", "nap") + ".*off-cpu")).isPositive();
  }

  @Test
  void timeInTheKernelStandsUnderItsPythonCaller() throws IOException {
    Tools.recordingPerf();
    String program =
        """
        import os, time
        def inner(): os.urandom(1 << 12)
        def outer():
            while time.process_time() < 0.5: inner()
        outer()
        """;
    record(Tools.installed(DEBIAN.toString()), "-c", program);

    Map<String, Long> stacks = Footfall.folded(recording());
    assertThat(weightOf(stacks, chain("<module>", "outer", "inner") + ";.*getrandom.*_\\[k]"))
        .isGreaterThan(weightOf(stacks, "getrandom.*_\\[k]") / 2);
  }

  /** The two callers have frames of one size, and nearly every stop finds the wrong one. */
  @Test
  void timeInTheKernelNeverStandsUnderAnotherCaller() {
    Tools.recordingPerf();
    String program =
        """
        import os, time
        def io(size, turns):
            os.urandom(size)
            for _ in range(turns): pass
        def big(): io(1 << 18, 0)
        def small(): io(0, 50000)
        while time.process_time() < 1:
            big()
            small()
        """;
    record(Tools.installed(DEBIAN.toString()), "-c", program);

    Map<String, Long> stacks = Footfall.folded(recording());
    assertThat(weightOf(stacks, "py::small.*getrandom"))
        .isLessThan(weightOf(stacks, "py::io.*getrandom") / 10);
  }

  @Test
  void aThreadHasOnlyItsOwnCodeWhereManyTakeTurns() {
    String program =
        """
        import threading, time
        def spin():
            while time.process_time() < 1: sum(range(999))
        def left(): spin()
        def right(): spin()
        for job in [left, right] * 8: threading.Thread(target=job, name=job.__name__).start()
        """;
    record(Tools.installed("python314/bin/python3"), "-c", program);

    Map<String, Long> stacks = Footfall.folded(recording());
    assertThat(weightOf(stacks, "^left;.*py::left")).isPositive();
    assertThat(weightOf(stacks, "^left;.*py::right|^right;.*py::left")).isZero();
  }

  @Test
  void eachRotatedFileOfAProgramThatEmbedsTheLibraryNamesItsFrames() throws IOException {
    Files.writeString(
        directory.resolve("host.c"),
        "int Py_BytesMain(int, char **); int main(int n, char **v) { return Py_BytesMain(n, v); }");
    Path library = Tools.installed("python39/lib/libpython3.9.so");
    String search = "-Wl,-rpath," + library.getParent();
    Run.output(directory, Tools.require("gcc"), "host.c", library, search, "-o", "host");
    String home = "PYTHONHOME=" + library.getParent().getParent();
    Path split = Project.fixture("python/split.py");
    record("--switch-output", "1s", "env", home, directory.resolve("host"), split, 2.5);

    try (Stream<Path> all = Files.list(directory)) {
      List<Path> files = all.filter(file -> ("" + file).contains("perf.data.")).sorted().toList();
      // A busy machine makes many more files.
      assertThat(files.subList(0, Math.min(files.size() - 1, 6)))
          .hasSizeGreaterThan(1)
          .filteredOn(file ->
              weightOf(Footfall.folded(file, "--strict"), chain("Load.heavy", "work", "step")) > 0)
          .hasSizeGreaterThan(1);
    }
  }

  @Test
  void anUnknownVersionHasNativeFramesAndANote() throws IOException {
    Files.writeString(
        directory.resolve("future.c"),
        """
        #include <time.h>
        const unsigned long Py_Version = 0x036300f0;
        char _PyRuntime[4096] = "xdebugpy";
        void _PyEval_EvalFrameDefault(void) {
          while (clock() < CLOCKS_PER_SEC / 5) for (volatile int i = 0; i < 100000; i++);
        }
        int main(void) { _PyEval_EvalFrameDefault(); }
        """);
    Run.output(directory, Tools.require("gcc"), "-rdynamic", "future.c", "-o", "python3.99");
    record(directory.resolve("python3.99"));

    Run report = Footfall.attempt("report", recording());
    assertThat(report.out()).contains("_PyEval_EvalFrameDefault");
    assertThat(report.err()).contains("native frames alone: it is CPython 3.99", "3.9 to 3.14");
  }

  /** It is made up, and has every kind of entry. */
  @Test
  void aStoredRecordingNamesItsFrames() {
    Path stored = Project.fixture("formats/frames-1.data");
    String module = "python3;py::<module>:app.py (app.py:9)_[j]";

    assertThat(Footfall.folded(stored, "--strict", "--lines"))
        .isEqualTo(Map.of(module, 1L, module + ";py::Job.run:app.py (app.py:4)_[j]", 2L));
    assertThat(Footfall.attempt("report", stored).err()).contains("a note of the recorder's");
  }

  private void record(Object... arguments) {
    Footfall.output("record", "-o", recording(), List.of(arguments));
  }

  private Path recording() {
    return directory.resolve("perf.data");
  }

  /** A pattern for Python functions that call each other with nothing between them. */
  private static String chain(String... functions) {
    return String.join(
        ";", Stream.of(functions).map(name -> "py::" + Pattern.quote(name) + ":[^;]*").toList());
  }

  private static long weightOf(Map<String, Long> stacks, String regex) {
    Pattern pattern = Pattern.compile(regex);
    return stacks.keySet().stream()
        .filter(stack -> pattern.matcher(stack).find())
        .mapToLong(stacks::get)
        .sum();
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.linux.Host;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings of code whose dump or map is not tidy. */
class SharedJitDumpTest {
  private static final String FORKING =
      """
      import os, time
      def spin():
          while time.process_time() < 0.7: sum(range(9999))
      def in_parent(): spin()
      def in_child(): spin()
      in_parent()
      child = os.fork()
      if child == 0:
          in_child()
          os._exit(0)
      os.wait()
      print(os.getpid(), child, sep="\\n")
      """;

  @TempDir Path directory;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @Test
  void aPythonThatForksHasBothProcessesNamedWithNoWarning() {
    Path data = directory.resolve("perf.data");
    Footfall.output("record", "-o", data, python(), "-c", FORKING);

    assertThat(strictStacks(data)).contains("py::in_parent", "py::in_child");
  }

  /** Its dump is buffered, and the child flushes its copy of the buffer into its parent's file. */
  @Test
  void soHasTheParentWhoseUserAskedForTheDump() {
    String ids =
        Run.output(
            directory, Footfall.process(), "record", python(), "-X", "perf_jit", "-c", FORKING);
    try {
      String dump = "/tmp/jit-" + ids.lines().findFirst().orElseThrow() + ".dump";
      assertThat(Footfall.output("jit", "list", "--strict", dump))
          .containsOnlyOnce("py::in_parent");
      assertThat(Footfall.folded(directory.resolve("perf.data")).toString())
          .contains("py::in_parent");
    } finally {
      ids.lines().forEach(id -> new File("/tmp/jit-" + id + ".dump").delete());
    }
  }

  @Test
  void aCallerThatOnlyUnwindingFindsIsInDoubtToo() {
    assumeTrue(Host.architecture() == Host.Architecture.X86_64, "the fixture generates x86-64");
    Run.output(directory, Tools.require("gcc"), Project.fixture("jit/caller.c"), "-o", "caller");
    Run.output(directory, Footfall.process(), "record", "--call-graph", "dwarf", "./caller");

    assertThat(Footfall.attempt("report", directory.resolve("perf.data")).err())
        .containsPattern("\\((100|[5-9]\\d)[.\\d]*%\\) in doubt");
  }

  private static Path python() {
    return Tools.installed("python313/bin/python3");
  }

  private static String strictStacks(Path data) {
    return Footfall.output("report", "--strict", "--format", "folded", data);
  }
}

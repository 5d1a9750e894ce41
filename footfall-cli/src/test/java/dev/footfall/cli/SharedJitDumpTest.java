package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.linux.Host;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recordings of code whose dump or map is not tidy. */
class SharedJitDumpTest {
  @TempDir Path directory;

  @BeforeAll
  static void requireRecording() {
    Tools.unprivilegedPerf();
  }

  @Test
  void aPythonThatForksHasBothProcessesNamedWithNoWarning() {
    String program =
        """
        import os
        def in_parent(): sum(range(3000000))
        def in_child(): sum(range(3000000))
        for i in range(100): eval('lambda: 0')()
        in_parent()
        if os.fork() == 0:
            in_child()
        else:
            os.wait()
        """;
    Path data = directory.resolve("perf.data");
    Footfall.output("record", "-o", data, Tools.installed("python313/bin/python3"), "-c", program);

    Run report = Footfall.attempt("report", "--strict", "--format", "folded", data);

    assertThat(report.status()).as(report.err()).isZero();
    assertThat(report.out()).contains("py::in_parent", "py::in_child");
  }

  @Test
  void aCallerThatOnlyUnwindingFindsIsInDoubtToo() {
    assumeTrue(Host.architecture() == Host.Architecture.X86_64, "the fixture generates x86-64");
    Run.output(directory, Tools.require("gcc"), Project.fixture("jit/caller.c"), "-o", "caller");
    Run.output(directory, Footfall.process(), "record", "--call-graph", "dwarf", "./caller");

    assertThat(Footfall.attempt("report", directory.resolve("perf.data")).err())
        .containsPattern("\\((100|[5-9]\\d)[.\\d]*%\\) in doubt");
  }
}

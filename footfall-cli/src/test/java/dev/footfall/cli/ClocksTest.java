package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Where a recording's times meet other clocks. */
@Timeout(120)
class ClocksTest {
  @TempDir Path directory;

  @Test
  void pprofFindsTheTimeAndTheProgramThatAShellStarted() {
    Tools.assumeRecording();
    Run.output(
        directory,
        Tools.require("gcc"),
        "-O2",
        "-pthread",
        Project.fixture("record/brief.c"),
        "-o",
        "brief");
    LocalDate before = LocalDate.now(ZoneOffset.UTC);
    Run.output(
        directory,
        Footfall.process(),
        "profile",
        "--format",
        "pprof",
        "-o",
        "out",
        "--",
        "sh",
        "-c",
        "./brief threads 1 50000000; true");
    List<Object> pprof = List.of("env", "TZ=UTC", Tools.installed("pprof/pprof"));

    assertThat(Run.output(directory, pprof, "-top", "out")).contains("File: brief", "Duration: ");
    assertThat(Run.output(directory, pprof, "-raw", "out"))
        .containsAnyOf("Time: " + before, "Time: " + LocalDate.now(ZoneOffset.UTC))
        .containsPattern("Mappings\n1: \\S+ \\S+/brief ");
  }

  @Test
  void storedClockLeadsAreRead() {
    Features stored =
        PerfData.open(Project.fixture("formats/clocks-1.data"), new Diagnostics()).features();

    assertThat(List.of(stored.clockLead(7), stored.clockLead(8), stored.clockLead(9)))
        .containsExactly(5_000_000_000L, -30L, 0L);
    assertThat(stored.unknown()).isEmpty();
  }

  @Test
  void aJitInAnotherTimeNamespaceIsNamed() {
    Tools.assumeRecording();
    List<Object> shifted =
        List.of(Tools.require("unshare"), "--time", "--fork", "--monotonic=100000");
    assumeTrue(
        Run.attempt(directory, shifted, "true").status() == 0, "cannot make a time namespace");
    String script =
        "function hot(x) { for (let i = 0; i < 1e6; i++) x = x * 31 + i | 0; return x; }"
            + " for (let i = 0; i < 200; i++) hot(i);";

    Run.output(
        directory,
        Footfall.process(),
        "record",
        "--",
        shifted,
        Tools.installed("node24/bin/node"),
        "--perf-prof",
        "-e",
        script);

    assertThat(Footfall.leaves(directory.resolve("perf.data")).keySet())
        .anyMatch(name -> name.contains("hot"));
  }
}

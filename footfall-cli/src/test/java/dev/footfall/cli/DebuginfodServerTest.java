package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** elfutils' server listens on every interface, so it gets a network that has only loopback. */
class DebuginfodServerTest {
  private static final String BUILD =
      """
      gcc -O2 -g -fno-omit-frame-pointer -DROUNDS=10000 "$0" -o work
      cp work twin; dwz -m $PWD/shared.debug work twin; rm twin
      objcopy --only-keep-debug work work.debug; strip work
      """;

  private static final String SERVE_AND_REPORT =
      """
      ip link set lo up
      debuginfod -p 8002 -d :memory: -F served 2> server.log & server=$!
      export DEBUGINFOD_CACHE_PATH=$PWD/cache
      "$@" > unasked
      export DEBUGINFOD_URLS=http://127.0.0.1:8002
      id() { readelf -n served/$1 2> /dev/null | sed -n 's/.*Build ID: //p'; }
      served() { DEBUGINFOD_CACHE_PATH=$(mktemp -dp .) debuginfod-find $1 $(id $2) > /dev/null 2>&1; }
      for attempt in $(seq 200); do
        served executable work && served debuginfo work && served debuginfo shared.debug && break
        sleep 0.1
      done
      "$@" > fetched
      kill $server; wait
      "$@" > cached
      debuginfod-find debuginfo $(id work)
      """;

  @TempDir Path directory;

  @Test
  void binariesDebugFilesAndSupplementsAreFetchedAndSharedWithOtherClients() throws IOException {
    List<Object> isolated =
        List.of(Tools.require("unshare"), "-rn", "--pid", "--mount-proc", "--kill-child");
    List.of("debuginfod", "dwz", "ip").forEach(Tools::require);
    assumeTrue(Run.attempt(directory, isolated, "true").status() == 0, "needs namespaces");
    Run.output(directory, "sh", "-ec", BUILD, Project.fixture("report/work.c"));
    Path data =
        Perf.record(
            directory.resolve("perf.data"),
            "--all-user",
            "--call-graph",
            "dwarf",
            "-F",
            1000,
            "./work");
    List<Object> report = List.of("report", data, "--format", "folded", "--lines");
    String expected = Footfall.output(report);
    Run.output(directory, "sh", "-ec", "mkdir served; mv work *.debug served");

    String foundByElfutils =
        Run.output(
            directory, isolated, "sh", "-ec", SERVE_AND_REPORT, "sh", Footfall.process(), report);

    assertThat(expected).containsPattern("step [^;]*_\\[i\\];churn");
    assertThat(Files.readString(directory.resolve("unasked"))).doesNotContain("churn");
    assertThat(directory.resolve("fetched")).hasContent(expected);
    assertThat(directory.resolve("cached")).hasContent(expected);
    assertThat(Path.of(foundByElfutils.strip()))
        .hasSameBinaryContentAs(directory.resolve("served/work.debug"));
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads a made-up recording in which one thread passes through several cgroups. */
class CgroupReportTest {
  private static final String OUTER = "0123456789abcdef".repeat(4);
  private static final String INNER = "fedcba9876543210".repeat(4);
  private static final int PID = 7;

  /** Each has twice the samples of the one before, so a sum tells which were chosen. */
  private static final List<String> CGROUPS =
      List.of(
          "/",
          "/web",
          "/web/worker",
          "/website",
          "/system.slice/docker-" + OUTER + ".scope",
          "/system.slice/docker-" + OUTER + ".scope/kubepods/pod1/" + INNER,
          "/machine.slice/libpod-conmon-" + OUTER + ".scope");

  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void writeRecording() throws IOException {
    long fields = SampleField.IP | SampleField.TID | SampleField.TIME | SampleField.CGROUP;
    RawRecording recording = new RawRecording().attr(fields | SampleField.PHYS_ADDR, 0, 0, 0);
    recording.comm(PID, 1, "app", false);
    for (int i = 0; i < CGROUPS.size(); i++) {
      long id = 100L + i;
      String path = CGROUPS.get(i);
      recording.sideband(RecordType.CGROUP, 0, PID, 1, body -> body.u64(id).cString(path));
      for (int sample = 0; sample < 1 << i; sample++) {
        recording.record(
            RecordType.SAMPLE,
            RawRecording.USER,
            body -> body.u64(0x1000).u32(PID).u32(PID).u64(id).u64(0xabc000).u64(id));
      }
    }
    file = recording.writeTo(directory.resolve("perf.data"));
  }

  /** The samples of each row of a table with one key. */
  static Map<String, Long> samplesBy(String key, Object... args) {
    return rowsOf(Footfall.output("report", "--sort", key, List.of(args)), 2);
  }

  /** The rows of perf's table of cgroups. */
  static Map<String, Long> perfsSamplesByCgroup(Path file) {
    List<String> options =
        List.of("-f", "--stdio", "-n", "--no-children", "-g", "none", "-s", "cgroup");
    return rowsOf(
        Run.output(file.getParent(), Tools.require("perf"), "report", "-i", file, options), 1);
  }

  private static Map<String, Long> rowsOf(String table, int shares) {
    Map<String, Long> rows = new TreeMap<>();
    for (String line : table.lines().filter(row -> row.matches(" *[0-9.]+%.*")).toList()) {
      String[] cells = line.strip().split(" +", shares + 2);
      rows.merge(cells[shares + 1], Long.valueOf(cells[shares]), Long::sum);
    }
    return rows;
  }

  @Test
  void sortsByCgroupAsPerfDoes() {
    assertThat(samplesBy("cgroup", file))
        .containsOnlyKeys(CGROUPS)
        .isEqualTo(perfsSamplesByCgroup(file));
  }

  @Test
  void sortsByTheInnermostContainer() {
    assertThat(samplesBy("container", file))
        .isEqualTo(Map.of("0123456789ab", 16L, "fedcba987654", 32L, "[none]", 15L + 64));
  }

  @ParameterizedTest
  @CsvSource({
    "--cgroup=/, 127",
    "--cgroup=web, 6",
    "--cgroup=/web/, 6",
    "--cgroup=/sys/fs/cgroup/web/worker, 4",
    "'--cgroup=web/worker,website', 12",
    "--cgroup=web*, 14",
    "--cgroup=*/pod?, 32",
    "--container=0123, 16",
    "'--container=0123,fedcba987654', 48"
  })
  void filtersByCgroupOrContainer(String option, long samples) {
    assertThat(samplesBy("command", file, option)).isEqualTo(Map.of("app", samples));
  }

  /** It is one of the rotated files of a guest, into whose cgroup a running process was moved. */
  @Test
  void aStoredRecordingOfACgroupReadsAsInPerf() throws IOException {
    Path stored =
        Files.copy(Project.fixture("formats/machine-1.data"), directory.resolve("stored.data"));

    assertThat(samplesBy("cgroup", stored))
        .containsOnlyKeys("/apps/scripts/python", "/apps/scripts/later")
        .isEqualTo(perfsSamplesByCgroup(stored));
    assertThat(Footfall.folded(stored, "--cgroup", "*/python").keySet())
        .allMatch(stack -> stack.startsWith("python3;"))
        .anyMatch(stack -> stack.contains("python_leaf"));
  }

  @Test
  void theRecordersOwnCodeIsOneFunction() throws IOException {
    Path own =
        new RawRecording()
            .mmap(PID, 0, 0, 1L << 56, 0, "[footfall]")
            .sample(PID, 1, 0x1000)
            .sample(PID, 2, 0x7f0000001000L)
            .writeTo(directory.resolve("own.data"));

    assertThat(Footfall.leaves(own, "--strict")).isEqualTo(Map.of("footfall", 2L));
  }

  @Test
  void foldedStacksAreNotSplitByCgroup() {
    assertThat(Footfall.output("report", file, "--format", "folded")).hasLineCount(1);
  }

  @Test
  void anInputWithoutCgroupsCannotBeFilteredByThem() throws IOException {
    Path plain = new RawRecording().sample(PID, 1, 0x1000).writeTo(directory.resolve("plain.data"));

    assertThat(Footfall.attempt("report", plain, "--container", "0123").err())
        .contains("its samples have no cgroups, so --container cannot apply");
    assertThat(samplesBy("cgroup", plain)).containsOnlyKeys("[not recorded]");
  }
}

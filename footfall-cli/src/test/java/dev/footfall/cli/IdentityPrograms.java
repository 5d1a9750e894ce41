package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Detached;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds the programs of {@code fixtures/identity}, and reads what a recording says of them. */
final class IdentityPrograms {
  static final Path WORK = Project.fixture("identity/work.c");
  static final String NO_ID = "-Wl,--build-id=none";

  private IdentityPrograms() {}

  /** A program whose hot function is called {@code name}. */
  static Path build(Path file, String name, Object... options) {
    Run.output(
        file.getParent(),
        Tools.require("gcc"),
        "-O1",
        "-g",
        "-w",
        "-DNAME=" + name,
        List.of(options),
        WORK,
        "-o",
        file);
    return file;
  }

  static Path loader(Path directory, Object... options) {
    return build(
        directory.resolve("loader"),
        "in_program",
        "-DLIBRARY",
        Project.fixture("identity/loader.c"),
        List.of(options));
  }

  static Path library(Path directory, Object... options) {
    return build(
        directory.resolve("libwork.so"),
        "in_library",
        "-DLIBRARY",
        "-shared",
        "-fPIC",
        List.of(options));
  }

  /** Records a shell command that runs in {@code directory}. */
  static Path record(Path directory, String script) {
    Path recording = directory.resolve("perf.data");
    Footfall.output(
        "record",
        "-e",
        "cpu-clock:u",
        "-o",
        recording,
        "--",
        "sh",
        "-c",
        "cd " + directory + "; " + script);
    return recording;
  }

  /** Records a shell command from when it is well under way, and ends it. */
  static Path attach(Path directory, String script) {
    Path recording = directory.resolve("perf.data");
    try (Detached process = Detached.start("sh", "-c", "cd " + directory + "; " + script)) {
      process.awaitCpuTime(Duration.ofMillis(60));
      Footfall.output(
          "record", "-e", "cpu-clock:u", "-o", recording, "-p", process.pid(), "--duration", "0.3");
    }
    return recording;
  }

  /** Nearly all samples are in these functions, and each has some. */
  static void assertHot(Path recording, String... functions) {
    Map<String, Long> leaves = Footfall.leaves(recording);
    long all = leaves.values().stream().mapToLong(Long::longValue).sum();
    assertThat(leaves).containsKeys(functions);
    assertThat(Arrays.stream(functions).mapToLong(leaves::get).sum())
        .as("%s", leaves)
        .isGreaterThan(all * 8 / 10);
  }
}

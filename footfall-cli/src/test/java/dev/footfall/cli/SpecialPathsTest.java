package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Paths that lead to something other than a file that ends. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SpecialPathsTest {
  private static final String BUILD_ID = "ab" + "cd".repeat(19);
  private static final int PID = 5_000_000; // above any that Linux gives out
  private static final long CODE = 0x400000;
  private static final long JIT_CODE = 0x900000;
  private static final long KERNEL = 0xffffffff81000000L;

  enum Obstacle {
    FIFO("mkfifo"),
    DEVICE("ln -s /dev/zero"),
    DIRECTORY("mkdir"),
    LINK_LOOP("ln -s \"$0\""),
    ENDLESS_PROC_FILE("ln -s /proc/self/pagemap");

    private final String command;

    Obstacle(String command) {
      this.command = command;
    }

    Path putAt(Path place) throws IOException {
      Files.deleteIfExists(place);
      Run.output(
          Files.createDirectories(place.getParent()), "sh", "-c", command + " \"$0\"", place);
      return place;
    }
  }

  @TempDir Path directory;

  /** JUnit would warn of each one. */
  @AfterEach
  void removeLinks() {
    Run.output(directory, "find", ".", "-type", "l", "-delete");
  }

  @ParameterizedTest
  @EnumSource
  void whatARecordingNamesCostsOnlyItsNames(Obstacle obstacle) throws IOException {
    Path symfs = directory.resolve("symfs");
    obstacle.putAt(symfs.resolve("proc/kallsyms"));
    obstacle.putAt(symfs.resolve("tmp/perf-" + PID + ".map"));
    obstacle.putAt(directory.resolve("perf-1.map"));
    Path program = obstacle.putAt(directory.resolve("program"));
    Path dump = obstacle.putAt(directory.resolve("jit-" + PID + ".dump"));
    Path recording = recordingOf(program.toString(), dump.toString());

    assertThat(Footfall.leaves(recording, "--symfs", symfs)).containsEntry("[program]", 1L);
    Footfall.output("script", recording, "--symfs", symfs);
    Footfall.output("pack", recording, "--symfs", symfs, "-o", directory.resolve("pack"));
  }

  @Test
  void aNameThatNoFileCanHaveIsNotFound() throws IOException {
    Path recording = recordingOf("/long".repeat(10_000), "/x".repeat(10_000) + "/jit-1.dump");
    assertThat(Footfall.leaves(recording)).containsEntry("[long]", 1L);
  }

  @ParameterizedTest
  @EnumSource
  void aBuildIdCacheIsPassedOver(Obstacle obstacle) throws IOException {
    String id = ElfFile.open(Example.BINARY).buildId();
    Path entry = directory.resolve(".build-id/" + id.substring(0, 2) + "/" + id.substring(2));
    obstacle.putAt(entry.resolve("elf"));
    obstacle.putAt(Path.of(entry + ".debug"));
    obstacle.putAt(directory.resolve("wordcount"));

    assertThat(Footfall.leaves(Example.RECORDING, "--symbol-dir", directory))
        .containsKey("[wordcount]");
  }

  @ParameterizedTest
  @EnumSource(names = {"FIFO", "DEVICE", "DIRECTORY"})
  void whatABinaryNamesCostsOnlyWhatItHolds(Obstacle obstacle) throws IOException {
    for (String name : List.of("main.c", "digest.c", "mix.h")) {
      Files.copy(Project.fixture("symbols/" + name), directory.resolve(name));
    }
    Path objcopy = Tools.require("objcopy");
    build("split", "-gsplit-dwarf");
    Files.copy(build("linked"), directory.resolve("linked.debug"));
    Run.output(directory, objcopy, "-g", "--add-gnu-debuglink=linked.debug", "linked");
    Files.copy(build("shrunk"), directory.resolve("twin"));
    Run.output(directory, Tools.require("dwz"), "-m", "common", "shrunk", "twin");
    for (String name :
        List.of("main.c", "mix.h", "split-main.dwo", "split.dwp", "linked.debug", "common")) {
      obstacle.putAt(directory.resolve(name));
    }
    obstacle.putAt(directory.resolve(".build-id/ab/" + BUILD_ID.substring(2) + ".debug"));

    for (String name : List.of("split", "linked", "shrunk")) {
      Path program = directory.resolve(name);
      assertThat(Footfall.output("inspect", program, "main", "--symbol-dir", directory))
          .contains("puts@plt");
      assertThat(Footfall.output("probe", program, "main", "--print")).contains("main");
      Footfall.output(
          "pack", recordingOf(program.toString(), "//anon"), "-o", directory.resolve("pack"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPartOfARecordingsDirectoryIsRefusedOrEmpty(Obstacle obstacle) throws IOException {
    Files.copy(Example.RECORDING, directory.resolve("data"));
    obstacle.putAt(directory.resolve("kcore_dir/kallsyms"));
    Footfall.output("report", directory);

    Path part = obstacle.putAt(directory.resolve("data.0"));
    Run run = Footfall.attempt("report", directory, "-q");
    if (obstacle == Obstacle.ENDLESS_PROC_FILE) {
      assertThat(run.status()).isZero();
    } else {
      assertThat(run.err()).hasLineCount(1).contains(part.toString());
    }
  }

  @Test
  void aPipeThatTheUserNamesIsRead() {
    String script = "f=$1; shift; \"$@\" <(cat \"$f\") && cat \"$f\" | \"$@\" /dev/stdin";
    Path bash = Tools.require("bash");
    String out =
        Run.output(
            directory, bash, "-c", script, "-", Example.RECORDING, Footfall.process(), "info");
    assertThat(out.lines().filter(line -> line.contains("5,044  cpu-clock"))).hasSize(2);
  }

  @Test
  void anEndlessDeviceThatTheUserNamesIsRefused() {
    assertThat(Footfall.attempt("report", "/dev/zero").err())
        .hasLineCount(1)
        .contains("/dev/zero", "does not end");
    Run run =
        Run.attempt(
            directory, "sh", "-c", "\"$@\" </dev/zero", "-", Footfall.process(), "info", "-");
    assertThat(run.err()).hasLineCount(1).contains("standard input", "does not end");
  }

  /** The command has mapped its recording by the time that it opens the FIFO. */
  @Test
  void aFileThatShrinksWhileItIsReadGivesOneLine() throws IOException {
    Files.copy(Example.RECORDING, directory.resolve("perf.data"));
    Obstacle.FIFO.putAt(directory.resolve("map"));
    String script = "\"$@\" & { : >perf.data; echo '1000 10 f'; } >map; wait $!";
    Run run =
        Run.attempt(
            directory, "sh", "-c", script, "-", Footfall.process(), "report", "-q", "--jit", "map");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).contains("shrank");
  }

  private Path build(String name, String... options) {
    String id = "-Wl,--build-id=0x" + BUILD_ID;
    Path gcc = Tools.require("gcc");
    Run.output(directory, gcc, "-O2", "-g", id, List.of(options), "main.c", "digest.c", "-o", name);
    return directory.resolve(name);
  }

  /** A sample each in a program, in generated code and in the kernel. */
  private Path recordingOf(String program, String dump) throws IOException {
    return new RawRecording()
        .mmap(-1, 0, KERNEL, 1 << 20, KERNEL + 1, "[kernel.kallsyms]_text")
        .comm(PID, 1, "program", true)
        .mmap(PID, 2, CODE, 0x2000, 0, program)
        .mmap(PID, 3, 0x800000, 0x1000, 0, dump)
        .mmap(PID, 4, JIT_CODE, 0x1000, 0, "//anon")
        .sample(PID, 5, CODE + 0x1080)
        .sample(PID, 6, JIT_CODE)
        .sample(PID, 7, KERNEL + 8)
        .writeTo(directory.resolve("perf.data"));
  }
}

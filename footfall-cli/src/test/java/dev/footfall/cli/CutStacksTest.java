package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

/** A cut stack is noticed, and told with its own cause and with no cure that would not work. */
@EnabledOnOs(architectures = "amd64")
class CutStacksTest {
  private static final String NOT_FOUND = "was not found (see --symfs)";

  @TempDir Path directory;

  @BeforeAll
  static void mayRecord() {
    Tools.assumeRecording();
  }

  @Test
  void aChainIsCutAtTheRecordingsOwnLimit() {
    Path program = build("frames.c", "-O0");
    List<String> record = List.of("record", "-N", "-e", "cpu-clock:u", "--call-graph", "fp,20");
    Run.output(directory, Tools.recordingPerf(), record, program, "deep", "realign");
    Path file = directory.resolve("perf.data");
    Set<String> stacks = Footfall.folded(file).keySet();

    assertThat(stacks)
        .filteredOn(stack -> stack.contains("descend;spin"))
        .isNotEmpty()
        .allMatch(stack -> stack.startsWith("frames;[truncated];descend;"));
    assertThat(stacks)
        .filteredOn(stack -> stack.contains("realigned;spin"))
        .isNotEmpty()
        .noneMatch(stack -> stack.contains("[truncated]"));
    assertThat(Footfall.attempt("report", file).err()).contains("follows only so many frames");
  }

  @Test
  void aHandlersOwnStackIsNotBlamedOnTheCopysSize() {
    Path file = record("dwarf,8192", build("frames.c"), "altstack");

    assertThat(Footfall.attempt("report", file).err())
        .contains("a signal handler ran on a stack of its own")
        .doesNotContain("dwarf,65528");
  }

  @Test
  void symfsIsOfferedOnlyForAFileThatIsMissing() throws IOException {
    Path program = build("frames.c", "-fno-asynchronous-unwind-tables");
    Path file = record("dwarf", program, "deep");
    assertThat(Footfall.attempt("report", file).err())
        .contains("-fasynchronous-unwind-tables")
        .doesNotContain("--symfs");

    assertThat(reportWithout(build("frames.c", "-g"), "deep")).contains(NOT_FOUND);
  }

  @Test
  void aRegisterThatOnlyLooksLikeAFramePointerIsNotBlamedOnTheCopysSize() throws IOException {
    assertThat(reportWithout(build("stray-frame-pointer.c")))
        .contains(NOT_FOUND)
        .doesNotContain("dwarf,65528");
  }

  @Test
  void aThreadsFirstSamplesBelowAnUntouchedBufferAreWhole() {
    Path program = build("untouched-buffer.c", "-O0", "-pthread", "-fno-stack-clash-protection");

    assertThat(Footfall.folded(record("auto", program)).keySet())
        .filteredOn(stack -> stack.endsWith(";buffered;spin"))
        .isNotEmpty()
        .noneMatch(stack -> stack.contains("[truncated]"));
  }

  @Test
  void theCallThatStartsAThreadIsUnwound() {
    Path file = record("dwarf", build("threads-starting.c", "-pthread"));
    List<String> cloning =
        Footfall.folded(file).keySet().stream().filter(s -> s.contains("kernel_clone")).toList();
    assumeTrue(!cloning.isEmpty(), "this user may not sample the kernel");

    assertThat(cloning).allMatch(stack -> stack.contains(";main;"));
  }

  @Test
  void aDeepJavaStackIsOfferedNoFramePointers() {
    assertThat(recordJava("deep").messages())
        .containsPattern("warning: .*\\[truncated]")
        .doesNotContain("--call-graph fp");
  }

  @Test
  void aVirtualThreadsMissingFramesAreToldAsSuch() {
    assertThat(recordJava("virtual").messages())
        .containsPattern("warning: .*\\[unwinding failed]: the older frames of a virtual thread")
        .doesNotContain("--symfs");
  }

  /** The messages of a report that is made after the program was deleted. */
  private String reportWithout(Path program, String... arguments) throws IOException {
    Run.output(
        directory,
        Tools.recordingPerf(),
        List.of("record", "-N", "-e", "cpu-clock:u", "--call-graph", "dwarf", "-o", "moved.data"),
        program,
        List.of(arguments));
    Files.delete(program);
    return Footfall.attempt("report", directory.resolve("moved.data")).err();
  }

  private RecordedJava recordJava(String place) {
    JavaFixtures.compile("Unreachable", directory);
    return RecordedJava.of(directory, 25, "-Xint", "-cp", directory, "Unreachable", place);
  }

  private Path build(String source, String... flags) {
    Path program = directory.resolve(source.replace(".c", ""));
    Path file = Project.fixture("record/" + source);
    Run.output(directory, Tools.require("gcc"), "-O2", List.of(flags), file, "-o", program);
    return program;
  }

  private Path record(String callGraph, Object... command) {
    Path file = directory.resolve("own.data");
    List<Object> record = List.of("record", "--call-graph", callGraph, "-o", file, "--");
    Run.output(directory, Footfall.process(), record, List.of(command));
    return file;
  }
}

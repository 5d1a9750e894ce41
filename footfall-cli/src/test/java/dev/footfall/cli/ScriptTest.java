package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @TempDir static Path directory;

  @BeforeAll
  static void compile() {
    Run.output(
        directory,
        Tools.require("g++"),
        List.of("-O2", "-g", "-fno-omit-frame-pointer", "-DROUNDS=10000", "-xc++"),
        List.of(Project.fixture("report/work.c"), "-o", "work"));
  }

  private static Path recording(String name, Object... options) {
    Path file = directory.resolve(name);
    return Files.exists(file)
        ? file
        : Perf.record(file, "--all-user", List.of(options), directory.resolve("work"));
  }

  private static Path withChains() {
    return recording("chains.data", "-g", "--sample-cpu", "-d", "-W");
  }

  private static String perf(Path recording, Object... options) {
    return Run.output(
        directory,
        Tools.require("perf"),
        "script",
        "-f",
        "--no-itrace",
        "-i",
        recording,
        List.of(options));
  }

  private static String ours(Path recording, Object... options) {
    return Footfall.output("script", recording, List.of(options));
  }

  /** Leaves out the names in system libraries, where perf and footfall may choose other aliases. */
  private static String ownCode(String text) {
    return text.replaceAll("(?m)\\S+ \\((/usr)?/lib.*\\)$", "(library)");
  }

  @TestFactory
  Stream<DynamicTest> theCorpusIsPrintedAsPerfPrintsIt() throws IOException {
    Path table = Project.shared("corpus/perf-data/expected.tsv");
    return Files.readAllLines(table).stream()
        .skip(1)
        .map(row -> table.resolveSibling(row.split("\t", 2)[0]))
        .map(file -> dynamicTest(file.getFileName().toString(), () -> agreesWithPerf(file)));
  }

  private static void agreesWithPerf(Path file) {
    String name = file.getFileName().toString();
    // A pipe has no build ids, so perf takes names from whichever kernel is running.
    Object options = name.contains("piped") ? List.of("-F", "-sym,-symoff") : List.of();
    // With no id for the vDSO, perf names it from the running kernel's, which is another.
    String expected =
        perf(file, options).replaceAll("\\S+\\+0x\\w+ \\(\\[vdso]\\)", "[unknown] ([vdso])");
    assertThat(ours(file, options)).isEqualTo(expected);
    if (name.contains("branch")) {
      List<String> forProfgen = List.of("--show-mmap-events", "-F", "ip,brstack");
      assertThat(ours(file, forProfgen)).isEqualTo(perf(file, forProfgen));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--ns",
        "-G",
        "--max-stack 2",
        "--no-demangle",
        "-F +pid,-period",
        "-F +addr,+weight -G",
        "-F comm,tid,time,event",
        "-F pid,cpu,ip,dso",
        "--show-mmap-events --show-task-events"
      })
  void optionsHavePerfsEffect(String options) {
    List<String> words = List.of(options.split(" ", -1));
    assertThat(ownCode(ours(withChains(), words)))
        .hasLineCount((int) perf(withChains(), words).lines().count())
        .isEqualTo(ownCode(perf(withChains(), words)));
  }

  @Test
  void sourceLinesAreThoseOfPerf() {
    Path data = recording("flat.data", "-F", 500);
    List<String> options = List.of("-F", "ip,sym,srcline");
    assertThat(ours(data, options).lines().filter(line -> line.contains("work.c:")).toList())
        .isNotEmpty()
        .isEqualTo(perf(data, options).lines().filter(line -> line.contains("work.c:")).toList());
  }

  @Test
  void copiedStacksAreUnwoundWithTheirInlinedFrames() {
    Path data = recording("dwarf.data", "--call-graph", "dwarf", "-F", 1000);
    List<String> options = List.of("-F", "ip,sym,symoff", "--no-inline");
    List<String> callers =
        ours(data, options).lines().filter(line -> line.contains("main+")).toList();
    assertThat(callers)
        .isNotEmpty()
        .filteredOn(line -> line.contains(" main+"))
        .isEqualTo(perf(data, options).lines().filter(line -> line.contains(" main+")).toList());
    assertThat(ours(data)).containsPattern("step\\+0x\\w+ \\(inlined\\)\n.* drive\\+");
  }

  @Test
  void framePointerChainsGetInlinedFramesAndAddressesOnRequest() {
    assertThat(ours(withChains())).doesNotContain("(inlined)");
    assertThat(ours(withChains(), "--inline")).containsPattern("step\\+0x\\w+ \\(inlined\\)");
    assertThat(
            ours(withChains(), "-F", "ip", "--max-stack", 1, "--run-time-addresses").split("\\s+"))
        .isEqualTo(perf(withChains(), "-F", "ip", "-G").split("\\s+"));
  }

  @Test
  void theCountersOfAGroupAreListedOneByOne() {
    Path data = recording("group.data", "-e", "{task-clock,page-faults}:S");
    assertThat(ownCode(ours(data))).contains("page-faults").isEqualTo(ownCode(perf(data)));
  }

  @Test
  void aTracepointsFieldsArePrintedAsItsFormatSays() {
    String events =
        "sched:sched_switch,sched:sched_process_exec,raw_syscalls:sys_enter,kmem:kmalloc";
    Path data = directory.resolve("trace.data");
    Run run =
        Run.attempt(
            directory,
            Tools.recordingPerf(),
            "record",
            "-N",
            "-e",
            events,
            "-o",
            data,
            "sleep",
            "0.01");
    assumeTrue(run.status() == 0, "needs tracefs");
    assertThat(ours(data))
        .contains("prev_state=S ==> ", "filename=", "gfp_flags=GFP_")
        .isEqualTo(perf(data));
  }

  @Test
  void theHeaderHasPerfsLines() {
    List<String> lines = ours(withChains(), "--header-only").lines().toList();
    assertThat(lines).anyMatch(line -> line.startsWith("# cmdline : "));
    assertThat(perf(withChains(), "--header-only").lines())
        .containsAll(lines.stream().filter(line -> !line.startsWith("# event")).toList());
  }

  @Test
  void filtersKeepTheSamplesThatAReportCounts() {
    for (List<String> filter :
        List.of(
            List.of("--focus", "mix"),
            List.of("--ignore", "churn"),
            List.of("--time", "20%-50%"))) {
      long counted =
          Footfall.folded(withChains(), filter).values().stream().mapToLong(n -> n).sum();
      assertThat(ours(withChains(), "-F", "tid", filter).lines())
          .isNotEmpty()
          .hasSize((int) counted);
    }
    assertThat(Footfall.attempt("script", withChains(), "--comm", "other").err())
        .contains("passes the filters");
  }

  @Test
  void aFieldThatIsUnknownOrWasNotRecordedIsRefused() {
    assertThat(Footfall.attempt("script", Example.INPUT, "-F", "colour").status()).isEqualTo(2);
    Run run = Footfall.attempt("script", Example.INPUT, "-F", "ip,brstack");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("no field 'brstack'", "perf record -b");
  }

  @Test
  void namesCannotDriveATerminalOrForgeALine() throws IOException {
    Path data =
        new RawRecording()
            .comm(7, 1, "a\033[2J\nb", false)
            .mmap(7, 2, 0x1000, 0x1000, 0, "/x\n\033]0;y")
            .sample(7, 3, 0x1010)
            .writeTo(directory.resolve("hostile.data"));
    assertThat(ours(data, "-G", "--show-mmap-events", "--show-task-events"))
        .hasLineCount(3)
        .contains("a?[2J?b", "(/x??]0;y)")
        .doesNotContain("\033");
  }
}

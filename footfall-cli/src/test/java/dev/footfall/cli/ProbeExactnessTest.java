package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times, counts and values are right, or else the result shows a bound or an unknown. */
class ProbeExactnessTest {
  /** A shortest time of at least 2 ms. */
  private static final String SLOW = "\\s+min (([2-9]|\\d{2,})(\\.\\d+)? ms|[\\d.]+ s) ";

  @TempDir static Path directory;
  private static Path tails;
  private static Path counts;

  @BeforeAll
  static void build() {
    Tools.assumeUprobes();
    Tools.requireHeader("sys/sdt.h");
    tails = Probes.build(directory, "g++ -O2", "tails.cc", "tails");
    counts = Probes.build(directory, "clang-19 -O2", "counts.c", "counts");
  }

  @Test
  void timesATailCallToItsReturnAndGivesItsResult() throws IOException {
    List<String> names = List.of("to_slow", "to_library", "through_two", "through_pointer");
    String out =
        runUnharmed(
                tails,
                names.stream().map(name -> name + " $retval").toList(),
                "unseen",
                "--latency")
            .out();
    for (String name : names) {
      String thrown = name.startsWith("through") ? " .no return was seen for 5 more." : "";
      assertThat(out)
          .containsPattern(name + ", latency of 10 calls" + thrown + ":" + SLOW)
          .contains(
              name
                  + "__return, by arguments:\n  10  retval="
                  + (name.equals("to_library") ? 0 : 42)
                  + "\n");
    }
    assertThat(out)
        .containsPattern("unseen, latency of 0 calls:\n  10 calls left by a tail call.*\n  min >=")
        .contains("each time includes about");
  }

  @Test
  void theKernelsOwnTallyHasTheSameCountsAndTimes() throws IOException {
    Run run = runUnharmed(tails, "to_slow", "--latency");
    assertThat(Probes.hits(run).values()).containsExactly(10L, 10L);
    assertThat(run.out()).containsPattern("to_slow, latency of 10 calls:" + SLOW);
  }

  @Test
  void timesFunctionsThatJumpToEachOtherInOneProbe() throws IOException {
    Run run = runUnharmed(tails, "all=t*_* $retval:s32", "--latency");
    assertThat(Probes.hits(run)).containsExactly(entry("all", 65L), entry("all__return", 50L));
    assertThat(run.out()).containsPattern("all, latency of 50 calls .*:" + SLOW);
  }

  @Test
  void countsCallsAndNotTheTurnsOfTheirLoops() {
    Path data = directory.resolve("loops.data");
    Run run = Probes.run(counts, "loops $arg1", "loops_by_jump", "-o", data, "--", counts);
    assertThat(Probes.hits(run).values()).containsExactly(100L, 100L);
    assertThat(run.out()).contains("100  arg1=5\n");
    assertThat(Footfall.leaves(data, "--event", "loops")).containsExactly(entry("loops", 100L));
  }

  @Test
  void showsABoundWhereTheCountCannotBeKnown() {
    String line = "line=" + Probes.line("counts.c", "// unrolled wholly");
    assertThat(Probes.run(counts, "loops_by_count", line, "--", counts).out())
        .containsPattern("<=500 +loops_by_count")
        .containsPattern(">=100 +line")
        .contains("line may have had more hits: ");
  }

  @Test
  void movesNoProbeIntoCodeThatAnotherFunctionShares() {
    assertThat(Probes.hits(Probes.run(counts, "shared", "--", counts)))
        .containsExactly(entry("shared", 100L));
  }

  @Test
  void leavesTheReturnAddressToCodeThatReadsItOrRecurs() throws IOException {
    assertThat(runUnharmed(counts, "caller", "deep", "--latency").out())
        .contains("caller, latency of 100 calls:", "deep, latency of 100 calls:");
  }

  @Test
  void timesSixtyFunctionsWithConditionalTailCalls() {
    // A recording rules out the kernel's return probes, which need no filter.
    Path data = directory.resolve("branches.data");
    Run run =
        Probes.run(counts, "branch_*", "--latency", "-o", data, "--call-graph", "fp", "--", counts);
    assertThat(Probes.hits(run).values()).containsExactly(6000L, 6000L);
    assertThat(run.out()).contains("latency of 6,000 calls:");
  }

  @Test
  void givesIndexedArgumentsAndShowsTheUnknownOnesInARecordingToo() {
    Path data = directory.resolve("elements.data");
    String known = "arg1=10 arg2=11 arg3=?";
    String unknown = "arg1=? arg2=? arg3=?";
    assertThat(Probes.run(counts, "app:element", "-o", data, "--", counts).out())
        .contains("90  " + known + "\n", "10  " + unknown + "\n");
    List<String> script = Footfall.output("script", data).lines().toList();
    assertThat(script).filteredOn(line -> line.contains(known)).hasSize(90);
    assertThat(script).filteredOn(line -> line.contains(unknown)).hasSize(10);
  }

  @Test
  void readsTheCopyOfAGlobalThatIsInUse() {
    Path library = Probes.build(directory, "gcc -O2 -fPIC -shared", "copied.c", "libcopied.so");
    Path program =
        Probes.build(
            directory, "gcc -O2 -DPROGRAM -no-pie -fno-pie", "copied.c", "copied", library);
    assertThat(Probes.run(library, "level settings.level", "--", program).out())
        .contains("1  level=9\n");
  }

  private static Run runUnharmed(Path program, Object... args) throws IOException {
    Path output = directory.resolve("output");
    Run run = Probes.run(program, List.of(args), Probes.into(output, program));
    assertThat(Files.readString(output)).isEqualTo(Run.output(directory, program));
    return run;
  }
}

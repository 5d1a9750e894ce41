package dev.footfall.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real probes on programs whose counts and values are known. */
class ProbeHitsTest {
  @TempDir Path directory;

  @Test
  void everyKindOfSpecCountsExactly() {
    Path library = Probes.buildLibrary(directory, "g++");
    String line = "line=" + Probes.line("library.cc", "return sink + n");
    Run run =
        Probes.run(
            library,
            "run=ns::W::run",
            "ver",
            "ifn",
            "inl",
            "glob=site*",
            "offset=args+7",
            line,
            "tick=t:tick",
            "back=args%return",
            "args n p->b %rsi third=+0(%di):u8",
            "--",
            directory.resolve("main"));
    assertThat(Probes.hits(run))
        .containsExactly(
            entry("run", 100L),
            entry("ver", 100L),
            entry("ifn", 100L),
            entry("inl", 200L),
            entry("glob", 200L),
            entry("offset", 100L),
            entry("line", 100L),
            entry("tick", 100L),
            entry("back", 100L),
            entry("args", 100L));
    assertThat(run.out())
        .contains("100  n=5 b=2 rsi=0x5 third=1\n", "100  site1\n", "100  site2\n");
  }

  @Test
  void aRecordingHasArgumentsAndCallersForPerfToo() {
    Path library = Probes.buildLibrary(directory, "g++");
    Path data = directory.resolve("hits.data");
    Probes.run(library, "args n", "inl v", "-o", data, "--", directory.resolve("main"));
    assertThat(Footfall.folded(data))
        .allSatisfy((stack, _) -> assertThat(stack).endsWith(";main;args"));
    assertThat(Footfall.leaves(data, "--event", "args")).containsExactly(entry("args", 100L));
    assertThat(Footfall.output("info", "--json", data)).containsPattern("\"samples\" ?: ?300");

    Run script = Run.attempt(directory, Tools.require("perf"), "script", "-i", data);
    assertThat(script.err()).doesNotContain("Error");
    assertThat(script.out().lines().filter(each -> each.matches(".* n=5( .*)?"))).hasSize(100);
    assertThat(script.out().lines().filter(each -> each.contains(" main+0x"))).hasSize(300);
    // The second site has only a register from which v differs by 1.
    assertThat(
            script
                .out()
                .lines()
                .filter(each -> each.contains(" v="))
                .map(each -> Long.valueOf(each.replaceAll(".* v=(\\d+).*", "$1"))))
        .containsExactlyElementsOf(
            LongStream.range(0, 100).flatMap(i -> LongStream.of(i, i + 1)).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2",
        "gcc -O0 -gdwarf-4 -no-pie -fno-pie",
        "clang-19 -O2 -fno-unroll-loops -fuse-ld=lld",
        "clang-19 -O0 -no-pie -fno-pie -fuse-ld=lld"
      })
  void findsVariablesAndLinesHoweverTheyWereCompiled(String compiler) {
    Path program = Probes.buildValues(directory, compiler);
    Run run =
        Probes.run(
            program,
            "visit delta text small item->low item->high item->label item->inner.name item->next->id item->grid[1][2] item->ratio total",
            "many g a",
            "loop=" + Probes.line("values.c", "// in a loop"),
            "macro=" + Probes.line("values.c", "// a macro"),
            "round=app:round arg1 arg2:string arg3",
            "back=visit%return $retval",
            "--",
            program);
    assertThat(run.err()).isEmpty();
    assertThat(Probes.hits(run)).containsEntry("loop", 70L).containsEntry("macro", 10L);
    assertThat(run.out())
        .contains(
            "10  delta=-21 text=\"hello\" small=200 low=5 high=-3 label=\"first\" name=\"inner\" id=9 grid=6 ratio=0.25 total=77\n",
            "10  g=7 a=1\n",
            "10  arg1=4 arg2=\"first\" arg3=42\n",
            "10  retval=-42\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -O2", "gcc -O0"})
  void countsEveryCopyOfAnUnrolledLoop(String compiler) {
    Path program = Probes.buildValues(directory, compiler);
    Run run =
        Probes.run(
            program, "step", "line=" + Probes.line("values.c", "// unrolled"), "--", program);
    assertThat(Probes.hits(run)).containsExactly(entry("step", 70L), entry("line", 70L));
  }

  @Test
  void seesEachReturnOnceThroughTailCallsTablesAndColdParts() {
    Path program = Probes.build(directory, "gcc -O2", "exits.c", "exits");
    Run run =
        Probes.run(
            program,
            "direct%return",
            "indirect%return",
            "split%return",
            "cases%return",
            "locked",
            "when=when_*%return",
            "--",
            program);
    assertThat(Probes.hits(run).values()).containsExactly(100L, 100L, 100L, 100L, 100L, 1100L);
    assertThat(run.out().lines().filter(line -> line.matches(" +100  when_\\w+"))).hasSize(11);
  }

  @Test
  void theKernelsReturnProbeSeesWhatTheGraphCannot() {
    Path program = Probes.build(directory, "gcc -O2", "exits.c", "exits");
    Run run = Probes.run(program, "hidden $retval", "--latency", "--kernel-returns", "--", program);
    assertThat(run.out()).contains("hidden, latency of 100 calls:", "1  retval=0\n");
  }

  @Test
  void timesThroughExceptionsAndRecursionWithoutChangingTheResult() throws IOException {
    Path program = Probes.build(directory, "g++ -O2", "throws.cc", "throws");
    Path output = directory.resolve("output");
    Run run =
        Probes.run(
            program,
            "risky",
            "nest",
            "Shape::operator+ this->id other.id",
            "--latency",
            Probes.into(output, program));
    assertThat(Files.readString(output)).isEqualTo(Run.output(directory, program));
    assertThat(run.out())
        .contains(
            "risky, latency of 75 calls (no return was seen for 25 more):", "1  id=6 id_2=6\n");
    String[] times = run.out().split("nest, latency of 5 calls:\n", -1)[1].strip().split(" +", -1);
    assertThat(List.of(times[0], times[12])).containsExactly("min", "max");
    assertThat(milliseconds(times[1], times[2])).isGreaterThanOrEqualTo(2);
    assertThat(milliseconds(times[13], times[14])).isGreaterThanOrEqualTo(10);
  }

  @Test
  void timesGoWhileItsStacksMove() throws IOException {
    Tools.assumeUprobes();
    Files.writeString(
        Files.createDirectories(directory.resolve("go/telemetry")).resolve("mode"), "off");
    Run.output(
        directory,
        "env",
        "XDG_CONFIG_HOME=" + directory,
        "GOPROXY=off",
        "GOTOOLCHAIN=local",
        "CGO_ENABLED=0",
        Tools.installed("go/bin/go"),
        "build",
        "-o",
        "deep",
        Project.fixture("probes/deep.go"));
    Path program = directory.resolve("deep");
    Path output = directory.resolve("output");
    Run run =
        Probes.run(program, "down=main.descend depth", "--latency", Probes.into(output, program));
    assertThat(Files.readString(output)).isEqualTo("361200\n");
    assertThat(Probes.hits(run)).isEqualTo(Map.of("down", 2408L, "down__return", 2408L));
    assertThat(run.out()).contains("down, latency of 2,408 calls:", "8  depth=300\n");
    assertThat(
            Footfall.attempt("probe", program, "main.descend%return", "--kernel-returns", "--print")
                .err())
        .contains("is Go code");
  }

  @Test
  void countsAllThreadsAndChildrenAndNoOtherProcess() throws IOException {
    Path program = Probes.build(directory, "gcc -O2 -pthread", "crowd.c", "crowd");
    Tools.assumeUprobes();
    Process bystander =
        new ProcessBuilder(program.toString(), "300", "wait").directory(directory.toFile()).start();
    try {
      String script =
          "touch \"$1/go\" && \"$0\" 500 && while kill -0 $2 2>/dev/null; do sleep 0.05; done";
      Run run =
          Probes.run(
              program,
              "work",
              "--latency",
              "--",
              "sh",
              "-c",
              script,
              program,
              directory,
              bystander.pid());
      assertThat(Probes.hits(run).values()).containsExactly(6000L, 6000L);
      assertThat(run.out()).contains("work, latency of 6,000 calls:");
    } finally {
      bystander.destroyForcibly();
    }
  }

  @Test
  void theExitOfOneProcessCostsAnotherNoHits() {
    Path program = Probes.build(directory, "gcc -O2 -pthread", "crowd.c", "crowd");
    // On one CPU, related tasks switch to each other, which is when the kernel would swap events.
    String script = "for i in $(seq 20); do \"$0\" 5 nap; done";
    Run run = Probes.run(program, "work", "--", "taskset", "-c", 0, "sh", "-c", script, program);
    assertThat(Probes.hits(run)).containsExactly(entry("work", 1200L));
  }

  private static double milliseconds(String number, String unit) {
    return Double.parseDouble(number) * Map.of("ms", 1, "s", 1000).getOrDefault(unit, 0);
  }
}

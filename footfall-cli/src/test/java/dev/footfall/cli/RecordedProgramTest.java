package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fresh recordings by perf, judged by perf and llvm-symbolizer. */
class RecordedProgramTest {
  @TempDir Path directory;

  private Path compile(String command) {
    List<String> words = List.of(command.split(" ", -1));
    Run.output(
        directory,
        Tools.require(words.getFirst()),
        words.subList(1, words.size()),
        "-O2",
        "-fno-omit-frame-pointer",
        "-Wl,--build-id",
        Project.fixture("report/work.c"),
        "-o",
        "work");
    return directory.resolve("work");
  }

  private Path record(Object... options) {
    return Perf.record(directory.resolve("perf.data"), List.of(options), compile("gcc -g"));
  }

  private static Map<String, Long> leavesWithoutSuffix(Object... args) {
    Map<String, Long> leaves = new TreeMap<>();
    Footfall.leaves(List.of(args), "--no-inline")
        .forEach((name, count) -> leaves.merge(name.replace("_[k]", ""), count, Long::sum));
    return leaves;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -gdwarf-5",
        "gcc -gdwarf-4 -flto -no-pie",
        "g++ -x c++ -gdwarf-5 -flto",
        "clang-19 -gdwarf-5 -flto -fuse-ld=lld",
        "clang++-19 -x c++ -gdwarf-4"
      })
  void everyStackHasTheInlineChainsAndLinesOfLlvmSymbolizer(String compiler) {
    Path program = compile(compiler);
    Path recording = Perf.record(directory.resolve("perf.data"), "-g", "--all-user", program);

    Map<String, Long> ours = new TreeMap<>();
    Footfall.folded(recording, "--lines", "--no-demangle")
        .forEach((stack, count) -> ours.merge(framesInProgram(stack), count, Long::sum));
    ours.remove("");

    assertThat(ours).hasSizeGreaterThan(3).isEqualTo(expectedStacks(program, recording));
    assertThat(ours.keySet()).anyMatch(stack -> stack.matches(".*_\\[i\\];[^;]*churn[^;]*\\).*"));
  }

  private static String framesInProgram(String stack) {
    return List.of(stack.split(";", -1)).stream()
        .filter(frame -> frame.contains("work.c:"))
        .collect(Collectors.joining(";"));
  }

  /** perf gives each frame's file offset, and llvm-symbolizer what it is. */
  private Map<String, Long> expectedStacks(Path program, Path recording) {
    String script =
        Run.output(directory, "perf", "script", "-i", recording, "-F", "ip,dso", "--no-inline");
    String[] text =
        Run.output(directory, "objdump", "-hj.text", program)
            .replaceAll("(?s).*\\.text +", "")
            .split(" +", -1);
    long offsetToAddress = Long.parseLong(text[1], 16) - Long.parseLong(text[3], 16);
    Map<Long, String> chains = new TreeMap<>();
    Map<String, Long> stacks = new TreeMap<>();
    for (String sample : script.strip().split("\n\n+", -1)) {
      List<String> frames = new ArrayList<>();
      List<String> lines = sample.strip().lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).endsWith("/work)")) {
          long offset =
              Long.parseLong(lines.get(i).strip().split(" ", -1)[0], 16) - (i == 0 ? 0 : 1);
          frames.addFirst(
              chains.computeIfAbsent(
                  offset + offsetToAddress, address -> symbolize(program, address)));
        }
      }
      stacks.merge(framesInProgram(String.join(";", frames)), 1L, Long::sum);
    }
    stacks.remove("");
    return stacks;
  }

  private String symbolize(Path program, long address) {
    List<String> lines =
        Run.output(
                directory, Tools.llvm("llvm-symbolizer"), "--no-demangle", "-e", program, address)
            .strip()
            .lines()
            .toList();
    List<String> frames = new ArrayList<>();
    for (int i = 0; i < lines.size(); i += 2) {
      String position = lines.get(i + 1).replaceFirst(":\\d+$", "");
      frames.addFirst(lines.get(i) + " (" + position + ")" + (i + 2 < lines.size() ? "_[i]" : ""));
    }
    return String.join(";", frames);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-g", "-z", "--threads", "--buildid-mmap", "--per-thread", "--no-timestamp"})
  void everyKindOfRecordingGivesPerfsSamplesForEachFunction(String option) {
    Path recording = record(option);
    Map<String, Long> perf = Perf.samplesBy("sym", recording);

    assertThat(leavesWithoutSuffix(recording, "--strict"))
        .containsEntry("churn", perf.get("[.] churn"))
        .containsEntry("drive", perf.get("[.] drive"));
    assertThat(JsonText.parse(Footfall.output("info", recording, "--json")).get("samples").number())
        .isEqualTo(perf.values().stream().mapToLong(Long::longValue).sum());
  }

  @Test
  void aPipeFromPerfIsReadFromStandardInput() {
    String pipeline =
        "\"$0\" record -N -q -g -e cpu-clock -o - ./work | \"$@\" report - --format folded";
    compile("gcc -g");

    assertThat(
            Run.output(directory, "sh", "-c", pipeline, Tools.recordingPerf(), Footfall.process()))
        .contains(";main;drive;step_[i];churn");
  }

  @Test
  void kernelFunctionsHavePerfsNames() throws IOException {
    assumeTrue(
        !Files.readAllLines(Path.of("/proc/kallsyms")).getFirst().startsWith("00000000"),
        "needs the kernel's addresses");
    Path recording =
        Perf.record(
            directory.resolve("perf.data"),
            "dd",
            "if=/dev/urandom",
            "of=/dev/null",
            "bs=4k",
            "count=10000");
    Map<String, Long> perf = new TreeMap<>();
    Perf.samplesBy("sym", recording)
        .forEach((name, count) ->
            perf.put(name.startsWith("[k] ") ? name.substring(4) + "_[k]" : "", count));
    perf.keySet().removeIf(name -> name.isEmpty() || name.startsWith("0x"));

    assumeTrue(!perf.isEmpty(), "needs the right to sample the kernel");
    assertThat(Footfall.leaves(recording, "--no-inline")).containsAllEntriesOf(perf);
  }

  @Test
  void aRebuiltBinaryIsNotUsedAndTheUserIsTold() throws IOException {
    Path recording = record("-g");
    Path kept = Files.createDirectory(directory.resolve("kept"));
    Files.move(directory.resolve("work"), kept.resolve("work"));
    compile("gcc -g -DROUNDS=1");

    Run run = Footfall.attempt("report", recording, "--format", "folded");

    assertThat(run.out()).contains(";[work]").doesNotContain("churn");
    assertThat(run.err()).contains("build id differs", "--symbol-dir");
    assertThat(Footfall.leaves(recording, "--symbol-dir", kept)).containsKey("drive");
  }

  @Test
  void theFirstEventIsShownAndAGroupMemberIsWeighedByItsCounter() {
    Path recording = directory.resolve("group.data");
    Run.output(
        directory,
        Tools.recordingPerf(),
        "record",
        "-N",
        "-e",
        "{cpu-clock,page-faults}:S",
        "-o",
        recording,
        compile("gcc -g"));
    long faults =
        Run.output(directory, "perf", "script", "-i", recording, "-F", "period,event")
            .lines()
            .filter(line -> line.contains("page-faults"))
            .mapToLong(line -> Long.parseLong(line.strip().split(" ", -1)[0]))
            .sum();

    assertThat(Footfall.attempt("report", recording).err())
        .contains("showing cpu-clock", "page-faults");
    assertThat(Footfall.output("report", recording, "--event", "page-faults"))
        .contains("page-faults, " + faults + " events");
  }

  @Test
  void theOutputIsTheSameOnAnyNumberOfThreads() throws IOException {
    Path recording = record("--call-graph", "dwarf,32768");
    assertThat(Files.size(recording)).as("several chunks").isGreaterThan(6 << 20);

    for (String format : List.of("top", "tree", "folded", "html", "pprof")) {
      Path one = directory.resolve("one");
      Path many = directory.resolve("many");
      Footfall.output("report", recording, "--format", format, "--threads", 1, "-o", one);
      Footfall.output("report", recording, "--format", format, "--threads", 5, "-o", many);
      assertThat(many).as(format).hasSameBinaryContentAs(one);
    }
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Decodes traces whose flow is known, because qemu ran the program one instruction at a time. */
class TraceOracleTest {
  @TempDir static Path work;

  @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
  private record Traced(Path program, Path raw, Path recording, long[] flow) {}

  @BeforeAll
  static void build() {
    Tools.require("qemu-x86_64");
    Tools.requireHeader("Zydis/Zydis.h");
    Tools.requireHeader("zlib.h");
    Path gcc = Tools.require("gcc");
    List<String> flags = List.of("-O2", "-g", "-static", "-no-pie", "-o");
    Run.output(work, gcc, "-O2", Project.fixture("pt/make-trace.c"), "-lZydis", "-o", "make-trace");
    Run.output(work, gcc, flags, "branchy", Project.fixture("pt/branchy.c"));
    Run.output(work, gcc, flags, "coroutines", Project.fixture("pt/coroutines.c"));
    Run.output(work, gcc, flags, "deflate", Project.fixture("pt/deflate.c"), "-lz");
    Run.output(work, Tools.require("g++"), flags, "unwinding", Project.fixture("pt/unwinding.cpp"));
  }

  @Test
  void everyEncodingGivesTheFlowThatRan() throws IOException {
    for (String encoding :
        List.of(
            "--psb-period 4096",
            "--no-retcomp",
            "--long-tnt",
            "--cyc",
            "--psb-period 64",
            "--cyc --long-tnt --psb-period 256")) {
      Traced traced = trace(encoding, "branchy", "2");
      assertThat(flow(traced.raw, "--elf", traced.program)).as(encoding).isEqualTo(traced.flow);
      assertThat(flow(traced.recording)).as(encoding).isEqualTo(traced.flow);
    }
  }

  @Test
  void aLongTraceGivesTheSameOnAnyNumberOfThreads() throws IOException {
    Traced traced = trace("--psb-period 64", "deflate", "1");
    Path joined = work.resolve("joined.pt");
    int copies = 16;
    ByteBuffer bytes = ByteBuffer.allocate(copies * (int) Files.size(traced.raw));
    for (int i = 0; i < copies; i++) {
      bytes.put(Files.readAllBytes(traced.raw));
    }
    Files.write(joined, bytes.array());
    assertThat(flow(traced.raw, "--elf", traced.program)).isEqualTo(traced.flow);
    Map<String, Long> expected = counts("trace", traced.recording);
    expected.replaceAll((_, count) -> copies * count);
    for (int threads : new int[] {1, 4}) {
      assertThat(counts("trace", joined, "--elf", traced.program, "--threads", threads))
          .isEqualTo(expected);
    }
  }

  @Test
  void countsReportAndAnnotateAreExact() throws IOException {
    Traced traced = trace("--psb-period 64", "branchy", "2");
    TreeMap<Long, Long> executions = new TreeMap<>();
    Map<String, Long> transfers = new HashMap<>();
    for (int i = 0; i < traced.flow.length; i++) {
      executions.merge(traced.flow[i], 1L, Long::sum);
      transfers.merge(
          "%x->%x".formatted(traced.flow[Math.max(0, i - 1)], traced.flow[i]), 1L, Long::sum);
    }
    Map<String, Long> counts = counts("trace", traced.recording);
    Map<Long, Long> covered = new TreeMap<>();
    counts.forEach((key, count) -> {
      if (key.contains(">")) {
        assertThat(count).as(key).isEqualTo(transfers.get(key));
      } else {
        String[] ends = key.split("-", -1);
        executions
            .subMap(Long.valueOf(ends[0], 16), true, Long.valueOf(ends[1], 16), true)
            .keySet()
            .forEach(address -> covered.merge(address, count, Long::sum));
      }
    });
    assertThat(covered).isEqualTo(executions);
    assertThat(counts("pgo", traced.recording, "--binary", traced.program)).isEqualTo(counts);
    assertThat(counts("pgo", traced.raw, "--binary", traced.program)).isEqualTo(counts);

    String[] symbol =
        Run.output(work, "sh", "-c", "nm -S branchy | grep -w collatz").split(" ", -1);
    long start = Long.parseLong(symbol[0], 16);
    long inside =
        executions.subMap(start, start + Long.parseLong(symbol[1], 16)).values().stream()
            .mapToLong(n -> n)
            .sum();
    Map<String, Long> leaves = Footfall.leaves(traced.recording, "--no-inline");
    assertThat(leaves).containsEntry("collatz", inside);
    assertThat(leaves.values().stream().mapToLong(n -> n).sum()).isEqualTo(traced.flow.length);
    assertThat(Footfall.output("annotate", traced.recording, "collatz"))
        .contains(Text.grouped(inside));
  }

  @Test
  void stacksSurviveTailCallsLongjmpAndExceptions() throws IOException {
    Traced traced = trace("--cyc", "unwinding", "");
    Path timeline = work.resolve("calls.pftrace");
    Footfall.output("trace", traced.recording, "-o", timeline);
    List<String> expected =
        List.of(
            "main;tail_second;mark_tail",
            "main;recurse;recurse;mark_jumped",
            "main;catcher;guarded;mark_cleanup",
            "main;catcher;mark_caught",
            "main;mark_end");
    assertThat(marks(slices(timeline))).isEqualTo(expected);
    assertThat(marks(List.copyOf(Footfall.folded(traced.recording, "--no-inline").keySet())))
        .map(stack -> stack.replace(".cold", ""))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void eachCoroutineKeepsItsOwnStack() throws IOException {
    Traced traced = trace("--psb-period 64", "coroutines", "");
    Path timeline = work.resolve("calls.pftrace");
    Footfall.output("trace", traced.recording, "-o", timeline);
    for (Collection<String> stacks :
        List.of(slices(timeline), Footfall.folded(traced.recording, "--no-inline").keySet())) {
      assertThat(
              stacks.stream()
                  .filter(stack -> stack.contains(";mark_"))
                  .map(stack ->
                      stack
                          .replaceFirst("^coroutines;", "")
                          .replaceFirst("^_start;.*;main;", "_start;main;"))
                  .distinct())
          .containsExactlyInAnyOrder(
              "_start;main;mark_main",
              "_start;main;with_array;mark_array",
              "first;mark_first",
              "second;mark_second",
              "second;nested;mark_inner",
              "second;mark_landed",
              "left;mark_left",
              "right;mark_right");
    }
  }

  private static List<String> marks(List<String> stacks) {
    return stacks.stream()
        .filter(stack -> stack.contains(";mark_"))
        .map(stack -> stack.substring(stack.indexOf(";main;") + 1))
        .toList();
  }

  /** The stack of each slice, as protoc reads the file. Time must not go back, and all must end. */
  private static List<String> slices(Path timeline) {
    String script = "\"$0\" -I \"$1\" --decode Trace timeline.proto < \"$2\"";
    List<String> names = new ArrayList<>();
    List<String> stack = new ArrayList<>();
    List<String> slices = new ArrayList<>();
    List<Long> times = new ArrayList<>();
    for (String line :
        Run.output(
                work, "sh", "-c", script, Tools.require("protoc"), Project.fixture("pt"), timeline)
            .lines()
            .toList()) {
      String[] field = line.strip().split(": ", 2);
      switch (field[0]) {
        case "text" -> names.add(field[1].replace("\"", ""));
        case "timestamp" -> times.add(Long.valueOf(field[1]));
        case "name_id" -> {
          stack.add(names.get(Integer.parseInt(field[1]) - 1));
          slices.add(String.join(";", stack));
        }
        default -> {
          if (line.endsWith("type: END")) {
            stack.removeLast();
          }
        }
      }
    }
    assertThat(stack).isEmpty();
    assertThat(times).isSorted();
    return slices;
  }

  private static Map<String, Long> counts(Object... args) {
    Map<String, Long> counts = new TreeMap<>();
    Footfall.output(List.of(args), "--format", "counts", "-o", "-")
        .lines()
        .map(line -> line.strip().split(":", -1))
        .filter(fields -> fields.length == 2)
        .forEach(fields -> counts.put(fields[0], Long.valueOf(fields[1])));
    return counts;
  }

  private static long[] flow(Object... args) {
    return Footfall.output("trace", "--strict", "--format", "instructions", List.of(args))
        .lines()
        .filter(line -> !line.startsWith("["))
        .mapToLong(line -> Long.parseUnsignedLong(line, 16))
        .toArray();
  }

  private static Traced trace(String encoding, String program, String argument) throws IOException {
    Run.output(
        work,
        work.resolve("make-trace"),
        List.of(encoding.split(" ", -1)),
        "--list",
        "flow",
        "raw.pt",
        "./" + program,
        argument);
    Run.output(
        work,
        Tools.require("python3"),
        Project.fixture("pt/wrap-perf-data.py"),
        "raw.pt",
        program,
        "perf.data");
    LongBuffer words =
        ByteBuffer.wrap(Files.readAllBytes(work.resolve("flow")))
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer();
    long[] flow = new long[words.remaining()];
    words.get(flow);
    return new Traced(
        work.resolve(program), work.resolve("raw.pt"), work.resolve("perf.data"), flow);
  }
}

package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.testing.Project;
import dev.footfall.testing.RawRecording;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnotateTest {
  // The loop of the example's compare_letters, as objdump shows it.
  private static final long LOOP = 0x401120;
  private static final long LOOP_EXIT = 0x40112d;
  private static final long LOOP_BACK = 0x401136;
  private static final long AFTER_LOOP = 0x401140;

  @TempDir Path directory;

  @Test
  void eachInstructionHasTheWeightThatPerfGivesItsAddress() {
    JsonText function =
        JsonText.parse(
            Footfall.output("annotate", Example.INPUT, "compare_letters", "--format", "json"));
    long start = Long.decode(function.get("address").text());
    Map<Long, Long> expected = new TreeMap<>();
    for (String line :
        Run.output(
                directory,
                Tools.require("perf"),
                "script",
                "-f",
                "-G",
                "-F",
                "period,ip",
                "-i",
                Example.RECORDING)
            .lines()
            .toList()) {
      String[] fields = line.strip().split(" +", -1);
      long address = Long.parseUnsignedLong(fields[1], 16);
      if (address >= start && address < start + function.get("size").number()) {
        expected.merge(address, Long.parseLong(fields[0]), Long::sum);
      }
    }

    assertThat(expected).hasSizeGreaterThan(10).isEqualTo(column(function, "weight"));
    assertThat(
            function.get("lines").items().stream()
                .mapToLong(line -> line.get("weight").number())
                .sum())
        .isEqualTo(function.get("weight").number());
  }

  @Test
  void textShowsTheHottestFunctionWithLinesAndInstructions() {
    assertThat(Footfall.output("annotate", Example.INPUT, "--source-dir", Example.DIRECTORY))
        .startsWith("compare_letters\n")
        .contains("77.59%  wordcount.c:47  if (a.start[i] != b.start[i])")
        .containsPattern("45.04%  401125 .* movsx");
  }

  @Test
  void aMissingBinaryOrAMisspeltNameIsExplained() {
    assertThat(Footfall.attempt("annotate", Example.RECORDING, "compare_letters").err())
        .contains("--symbol-dir");
    assertThat(Footfall.attempt("annotate", Example.INPUT, "compare_leters").err())
        .contains("nearest names are compare_letters");
  }

  @Test
  void branchRecordsGiveTakenAndExecutedCounts() {
    Path recording = directory.resolve("branches.data");
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
            .period(1)
            .flags(EventAttr.SAMPLE_ID_ALL)
            .samples(SampleField.IP | SampleField.TID | SampleField.TIME)
            .branches(AttrBuilder.BRANCH_ANY);
    DeclaredEvent event = new DeclaredEvent("branches", attr, List.of(1L));
    try (PerfDataWriter writer = new PerfDataWriter(recording, List.of(event))) {
      RecordEncoder records = writer.encoder(event);
      long offset = ElfFile.open(Example.BINARY).fileOffset(LOOP);
      records.mmap(
          new MmapRecord(1, 1, LOOP, 0x1000, offset, true, Example.BINARY.toString(), null));
      SampleValues sample = new SampleValues().at(CpuMode.USER, AFTER_LOOP);
      sample
          .branch(LOOP_EXIT, AFTER_LOOP, false)
          .branch(LOOP_BACK, LOOP, false)
          .branch(LOOP_BACK, LOOP, false);
      records.at(10).sample(1, 1, sample);
    }

    JsonText function =
        JsonText.parse(
            Footfall.output("annotate", recording, "compare_letters", "--format", "json"));
    assertThat(column(function, "executed"))
        .containsEntry(LOOP, 2L)
        .containsEntry(LOOP_EXIT, 2L)
        .containsEntry(LOOP_BACK, 1L)
        .doesNotContainKey(AFTER_LOOP);
    assertThat(Footfall.output("annotate", recording, "compare_letters"))
        .contains("<B3>  ; taken 2", "<B6>  ; taken 1");
  }

  @Test
  void generatedCodeHasEverySampleOnAnInstruction() {
    Path recording =
        Perf.record(
            directory.resolve("node.data"),
            "-k",
            "mono",
            Tools.require("node"),
            "--perf-prof",
            Project.fixture("jit/sum.js"));
    Map<String, Long> leaves = Footfall.leaves(recording);
    leaves.keySet().removeIf(name -> !name.startsWith("JS:"));
    String hottest =
        Collections.max(leaves.entrySet(), Map.Entry.comparingByValue())
            .getKey()
            .replaceFirst(" .*", "");

    JsonText function =
        JsonText.parse(Footfall.output("annotate", recording, hottest, "--format", "json"));

    assertThat(function.get("samples").number()).isGreaterThan(10);
    assertThat(function.get("lines").items())
        .anyMatch(line -> line.get("file").text().endsWith("sum.js"));
    assertThat(column(function, "weight").values().stream().mapToLong(Long::longValue).sum())
        .isEqualTo(function.get("weight").number());
  }

  @Test
  void hotterCodeThatCannotBeListedIsToldOf() {
    String busy =
        "let s = 0; function f() { for (let i = 0; i < 1e7; i++) s += i % 7; }"
            + " while (process.cpuUsage().user < 500000) f();";
    Path recording = Perf.record(directory.resolve("node.data"), Tools.require("node"), "-e", busy);

    assertThat(Footfall.attempt("annotate", recording).err())
        .contains("is only the hottest function that can be listed", "node --perf-prof");
  }

  @Test
  void aHotterFunctionWithANameAndNoCodeIsPassedOverAndToldOf() throws IOException {
    long generated = 1L << 32;
    Path binary = Example.RECORDING.resolveSibling("wordcount");
    RawRecording recording =
        new RawRecording().mmap(1, 1, 0x401000, 0x1000, 0x1000, binary.toString());
    recording.mmap(1, 1, generated, 0x1000, 0, "//anon");
    recording.sample(1, 2, LOOP).sample(1, 3, generated).sample(1, 4, generated);
    Path map =
        Files.writeString(directory.resolve("perf-1.map"), "%x 10 hot\n".formatted(generated));

    Run run =
        Footfall.attempt(
            "annotate", recording.writeTo(directory.resolve("perf.data")), "--jit", map);

    assertThat(run.out()).as(run.err()).startsWith("compare_letters");
    assertThat(run.err())
        .contains("is only the hottest function that can be listed; the hottest is hot: ");
  }

  /** The values of one property that are not 0, by instruction. */
  private static Map<Long, Long> column(JsonText function, String property) {
    Map<Long, Long> values = new TreeMap<>();
    for (JsonText block : function.get("blocks").items()) {
      for (JsonText instruction : block.get("instructions").items()) {
        values.put(
            Long.decode(instruction.get("address").text()), instruction.get(property).number());
      }
    }
    values.values().removeIf(value -> value == 0);
    return values;
  }
}

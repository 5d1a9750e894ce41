package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.testing.CpuRecords;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * perf prints one recording with each choice of {@code -F}, and the text reads as the recording.
 */
class ScriptFieldsTest {
  /** Most of them look like one of the fields that follow the name. */
  private static final List<String> NAMES =
      List.of(
          "app",
          "pool 2",
          "worker 12345",
          "12345",
          "dd",
          "cc1",
          "a: b",
          "x [001] y",
          "#7",
          "1/2",
          "kworker/u8:2",
          "fifteen-letters",
          "fourteen chars",
          "GC Thread#0",
          "a (b)");

  private static final List<String> LEADING =
      List.of("comm", "pid", "tid", "cpu", "time", "period", "event");
  private static final List<String> OTHERS = List.of("symoff", "dso", "misc", "addr");
  private static final int PID = 98;
  private static final long PERIOD = 250_000;
  private static final long MAIN = 0x401010;
  private static final long INSERT = 0x401151;
  private static final long USER_MARKER = -512;

  @TempDir static Path directory;
  private static Path recording;

  /** Ids have from two to seven digits, and so fall short of their column or overflow it. */
  private static int tid(int thread) {
    return PID + thread * (int) Math.pow(10, thread % 6);
  }

  @BeforeAll
  static void record() {
    recording = directory.resolve("perf.data");
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
            .period(PERIOD)
            .flags(EventAttr.SAMPLE_ID_ALL | AttrBuilder.MMAP | AttrBuilder.MMAP2)
            .samples(
                SampleField.IDENTIFIER
                    | SampleField.IP
                    | SampleField.TID
                    | SampleField.TIME
                    | SampleField.ADDR
                    | SampleField.CPU
                    | SampleField.PERIOD
                    | SampleField.CALLCHAIN);
    DeclaredEvent event = new DeclaredEvent("cpu-clock", attr, List.of(1L));
    try (PerfDataWriter writer = new PerfDataWriter(recording, List.of(event))) {
      RecordEncoder encoder = writer.encoder(event).at(1);
      encoder.mmap(
          new MmapRecord(PID, PID, 0x401000, 0x1000, 0x1000, true, "" + Example.BINARY, null));
      for (int thread = 0; thread < NAMES.size(); thread++) {
        encoder = CpuRecords.encoder(writer, event, thread % 3).at((thread + 1) * 100_000_000_000L);
        encoder.comm(new CommRecord(PID, tid(thread), NAMES.get(thread), false));
        SampleValues values = new SampleValues().at(CpuMode.USER, INSERT).period(PERIOD);
        encoder.sample(PID, tid(thread), values.caller(USER_MARKER).caller(INSERT).caller(MAIN));
      }
    }
  }

  private static Path script(List<String> fields, boolean chains) throws IOException {
    String text =
        Run.output(
            directory,
            Tools.require("perf"),
            "script",
            "-f",
            "-i",
            recording,
            "--no-inline",
            chains ? List.of() : List.of("-G"),
            "-F",
            String.join(",", fields));
    return Files.writeString(Files.createTempFile(directory, "script", ".txt"), text);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everySubsetOfTheLeadingFieldsGivesTheSameSamples(boolean chains) throws IOException {
    Random random = new Random(chains ? 1 : 2);
    List<String> misread = new ArrayList<>();
    for (int subset = 0; subset < 1 << LEADING.size(); subset++) {
      List<String> fields = new ArrayList<>(List.of("ip", "sym"));
      for (int i = 0; i < LEADING.size(); i++) {
        if ((subset >> i & 1) != 0) {
          fields.add(LEADING.get(i));
        }
      }
      OTHERS.stream().filter(_ -> random.nextBoolean()).forEach(fields::add);
      Run run = Footfall.attempt("report", script(fields, chains), "--format=folded", "--strict");
      if (!run.out().equals(expected(fields, chains))) {
        misread.add(fields + "\n" + run.out() + run.err());
      }
    }
    assertThat(misread).isEmpty();
  }

  private static String expected(List<String> fields, boolean chains) {
    Map<String, Long> stacks = new TreeMap<>();
    for (int thread = 0; thread < NAMES.size(); thread++) {
      String id =
          fields.contains("tid") ? ":" + tid(thread) : fields.contains("pid") ? ":" + PID : "";
      stacks.merge(
          fields.contains("comm") ? NAMES.get(thread) : id,
          fields.contains("period") ? PERIOD : 1,
          Long::sum);
    }
    StringBuilder text = new StringBuilder();
    stacks.forEach((thread, weight) ->
        text.append(thread.isEmpty() ? "" : thread + ";")
            .append(chains ? "main;insert " : "insert ")
            .append(weight)
            .append('\n'));
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sourceLinesAndInstructionsAreNoSamples(boolean chains) throws IOException {
    Path text = script(List.of("comm", "tid", "ip", "sym", "srcline", "insn", "insnlen"), chains);

    assertThat(Footfall.leaves(text, "--strict")).isEqualTo(Map.of("insert", (long) NAMES.size()));
    assertThat(Footfall.output("report", text, "--sort", "line")).contains("wordcount.c:");
  }

  @Test
  void eachFilterWorksWhereItsFieldIsAndIsRefusedElsewhere() throws IOException {
    Path full = script(List.of("comm", "pid", "tid", "time", "event", "ip", "sym", "dso"), true);
    Path bare = script(List.of("ip", "sym", "dso"), true);
    List<Object> pgo = List.of("pgo", "--binary", Example.BINARY, "--format=text", "-o", "-");

    for (String filter : List.of("--tid=" + tid(1), "--comm=pool 2", "--time=150,250")) {
      assertThat(Footfall.folded(full, filter)).isEqualTo(Map.of("pool 2;main;insert", 1L));
      assertThat(Footfall.output(pgo, full, filter))
          .isEqualTo(Footfall.output(pgo, recording, filter))
          .isNotEqualTo(Footfall.output(pgo, full));
      String refusal = "so " + filter.split("=", -1)[0] + " cannot apply";
      assertThat(Footfall.attempt("report", bare, filter).err()).contains(refusal);
      assertThat(Footfall.attempt(pgo, bare, filter).err()).contains(refusal);
    }
    Path withCpus = script(List.of("comm", "cpu", "ip", "sym", "dso"), true);
    assertThat(Footfall.folded(withCpus, "-C", "1-2"))
        .hasSize(10)
        .isEqualTo(Footfall.folded(recording, "--cpu", "1,2", "--no-inline"));
    assertThat(Footfall.output("script", recording, "-C", 0, "-G")).hasLineCount(5);
    assertThat(Footfall.output(pgo, withCpus, "-C", 0))
        .isEqualTo(Footfall.output(pgo, recording, "-C", 0));
    assertThat(Footfall.attempt("report", full, "-C", 0).err()).contains("no CPU numbers");
    assertThat(Footfall.attempt("report", Example.INPUT, "-C", 0).err()).contains("no CPU numbers");
    assertThat(Footfall.attempt(pgo, full, "-e", "cycles").err()).contains("it has cpu-clock");
    assertThat(Footfall.attempt("report", bare, "--pid", PID).err()).contains("no process ids");
  }
}

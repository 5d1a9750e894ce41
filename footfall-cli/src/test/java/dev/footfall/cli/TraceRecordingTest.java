package dev.footfall.cli;

import static dev.footfall.internal.pt.PacketType.TIP_PGE;
import static dev.footfall.internal.pt.PacketType.TSC;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.syncWhileOff;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Decodes made-up recordings. A TSC tick is a nanosecond in them. */
class TraceRecordingTest {
  private static final long CODE = 0x401000;

  @TempDir Path work;

  @Test
  void twoProcessesAreFollowedAcrossCpusAndOverlappingWrappedSnapshots() throws IOException {
    Path first = program("first", "nop; nop; nop; nop");
    Path second = program("second", "xchg %ax, %ax; xchg %ax, %ax");
    PacketEncoder zero = syncWhileOff(new PacketEncoder().raw(0x12, 0xc9, 0x34), 1000);
    turn(zero, 1100, 0, 1);
    int overlap = zero.size() - 2;
    turn(syncWhileOff(zero, 1200), 1300, 0, 2);
    int firstEnd = zero.size();
    turn(zero, 1700, 3, 4);
    PacketEncoder one = syncWhileOff(new PacketEncoder(), 1000);
    turn(turn(one, 1400, 1, 3), 1600, 2, 4);
    Path recording =
        record(
            true,
            to -> {
              to.map(10, CODE, 0x1000, first);
              to.map(20, CODE, 0x1000, second);
              to.run(0, 10, 1050, 1150);
              to.run(0, 20, 1250, 1350);
              to.run(1, 10, 1380, 1450);
              to.run(1, 20, 1550, 1650);
              to.run(0, 10, 1680, 1750);
              to.buffer(0, 0, Arrays.copyOf(zero.toArray(), firstEnd));
              to.buffer(1, 0, one.toArray());
              to.buffer(0, overlap, Arrays.copyOfRange(zero.toArray(), overlap, zero.size()));
            });
    assertThat(flow(recording, "--strict")).isEqualTo("10/10 0 20/20 0 10/10 1 2 20/20 2 10/10 3");
    assertThat(flow(recording, "--pid", 20)).isEqualTo("20/20 0 2");
    assertThat(flow(recording, "--time", "0.000001350,0.000001500")).isEqualTo("10/10 1 2");
    assertThat(Footfall.leaves(recording)).containsEntry("first", 4L).containsEntry("second", 2L);
    String perf =
        Run.output(
            work, Tools.require("perf"), "script", "-i", recording, "--itrace=i1i", "-F", "tid,ip");
    assertThat(perf.strip().replaceAll("\\s+", " ").replace("40100", ""))
        .isEqualTo("10 0 20 0 10 1 10 2 20 2 10 3");
  }

  @Test
  void threadsAreAlsoFollowedByTheSchedulersTracepoint() {
    Path first = program("first", "nop; nop; nop; nop");
    Path second = program("second", "xchg %ax, %ax; xchg %ax, %ax");
    PacketEncoder packets = syncWhileOff(new PacketEncoder(), 1000);
    turn(turn(turn(packets, 1100, 0, 2), 1300, 0, 4), 1500, 2, 4);
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_TRACEPOINT, 7)
            .period(1)
            .samples(TracedRecording.FIELDS | SampleField.RAW)
            .flags(EventAttr.SAMPLE_ID_ALL);
    DeclaredEvent scheduler = new DeclaredEvent("sched:sched_switch", attr, List.of(2L));
    String format =
        """
        name: sched_switch
        ID: 7
        format:
        \tfield:pid_t prev_pid;\toffset:4;\tsize:4;\tsigned:1;
        \tfield:pid_t next_pid;\toffset:8;\tsize:4;\tsigned:1;
        """;
    Path recording =
        record(
            false,
            to -> {
              to.writer
                  .features()
                  .raw(
                      Features.TRACING_DATA,
                      TracingData.encode(4096, "", "", "sched", List.of(format)));
              to.map(10, CODE, 0x1000, first);
              to.map(20, CODE, 0x1000, second);
              // Thread 21 of process 20 is named by nothing but its own leaving.
              for (int[] change : new int[][] {{1200, 10, 10, 21}, {1400, 20, 21, 10}}) {
                byte[] raw = new ByteSink().u32(7).u32(change[2]).u32(change[3]).toArray();
                to.writer
                    .encoder(scheduler)
                    .at(change[0])
                    .sample(change[1], change[2], new SampleValues().raw(raw));
              }
              to.buffer(0, 0, packets.toArray());
            },
            scheduler);

    assertThat(flow(recording, "--strict")).isEqualTo("10/10 0 1 20/21 0 2 10/10 2 3");
    assertThat(Footfall.attempt("trace", recording).err()).isEmpty();
    assertThat(Footfall.leaves(recording)).containsEntry("first", 4L).containsEntry("second", 2L);
  }

  @Test
  void buffersJoinInsideAPacketAndLostDataIsAGap() throws IOException {
    Path program = program("program", "nop; nop; nop; nop");
    byte[] early = turn(syncWhileOff(new PacketEncoder(), 1000), 1100, 0, 2).toArray();
    byte[] late = turn(syncWhileOff(new PacketEncoder(), 1200), 1300, 3, 4).toArray();
    Path recording =
        record(
            false,
            to -> {
              to.map(10, CODE, 0x1000, program);
              to.run(0, 10, 1050, 1350);
              to.buffer(0, 0, Arrays.copyOf(early, 29));
              to.buffer(0, 29, Arrays.copyOfRange(early, 29, early.length));
              to.buffer(0, 4096, late);
            });
    assertThat(flow(recording)).isEqualTo("10/10 0 1 3");
    assertThat(Footfall.output("trace", recording, "--json"))
        .contains("\"errors\": 1,", "\"instructions\": 3,");
    Run strict = Footfall.attempt("trace", recording, "--strict");
    assertThat(strict.status()).isOne();
    assertThat(strict.err()).contains("at offset", "trace data was lost");
  }

  @Test
  void aReusedJitAddressIsFollowedThroughEachVersion() throws IOException {
    ByteSink dump =
        new ByteSink().u32(0x4a695444).u32(1).u32(40).u32(62).u32(0).u32(10).u64(900).u64(1);
    load(dump, 1050, "old", new byte[] {(byte) 0x90, (byte) 0x90});
    load(dump, 1200, "new", new byte[] {0x66, (byte) 0x90});
    Path file = Files.write(work.resolve("jit-10.dump"), dump.toArray());
    byte[] packets =
        turn(turn(syncWhileOff(new PacketEncoder(), 1000), 1100, 0, 2), 1300, 0, 2).toArray();
    Path recording =
        record(
            false,
            to -> {
              to.map(10, CODE, 0x1000, program("host", "ud2"));
              to.run(0, 10, 1000, 1400);
              to.buffer(0, 0, packets);
            });
    for (Path input : List.of(Files.write(work.resolve("raw.pt"), packets), recording)) {
      assertThat(
              Footfall.output("trace", input, "--jit", file, "--format", "instructions", "--names")
                  .lines()
                  .filter(line -> !line.startsWith("[")))
          .containsExactly(
              "0000000000401000  old", "0000000000401001  old+0x1", "0000000000401000  new");
    }
  }

  @Test
  void whatIsNoTraceAndWrongOptionsAreRefused() throws IOException {
    Path text = Files.writeString(work.resolve("text"), "no packets");
    assertThat(Footfall.attempt("trace", text).err()).contains("has no PSB packet");
    assertThat(Footfall.attempt("trace", text, "--raw", "code").status()).isEqualTo(2);
    assertThat(Footfall.attempt("trace", text, "--cpu", "six").status()).isEqualTo(2);
  }

  private static void load(ByteSink dump, long time, String name, byte[] code) {
    dump.u32(0).u32(56 + name.length() + 1 + code.length).u64(time).u32(10).u32(10);
    dump.u64(CODE).u64(CODE).u64(code.length).u64(time).cString(name).bytes(code);
  }

  private static PacketEncoder turn(PacketEncoder trace, long time, int from, int to) {
    return stopAt(trace.packet(TSC, time).mode(64).address(TIP_PGE, CODE + from), CODE + to);
  }

  /** The threads, and the offsets in the code that they ran. */
  private static String flow(Object... args) {
    return Footfall.output("trace", "--format", "instructions", List.of(args))
        .lines()
        .filter(line -> !line.startsWith("[") || line.startsWith("[thread"))
        .map(line -> line.startsWith("[") ? line.split(" ", -1)[1] : line.substring(15))
        .collect(Collectors.joining(" "));
  }

  private Path program(String name, String code) {
    String source =
        ".globl F; .type F, @function; F: ".replace("F", name)
            + code
            + "; .size "
            + name
            + ", .-"
            + name
            + "\n";
    Run.outputFrom(
        source,
        work,
        Tools.require("gcc"),
        "-nostdlib",
        "-static",
        "-e",
        name,
        "-x",
        "assembler",
        "-",
        "-o",
        name);
    return work.resolve(name);
  }

  private Path record(
      boolean snapshots, Consumer<TracedRecording> records, DeclaredEvent... scheduler) {
    Path file = work.resolve("perf.data");
    try (TracedRecording recording = new TracedRecording(file, snapshots, scheduler)) {
      records.accept(recording);
    }
    return file;
  }
}

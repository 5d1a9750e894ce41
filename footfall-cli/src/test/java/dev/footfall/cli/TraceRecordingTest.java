package dev.footfall.cli;

import static dev.footfall.internal.pt.PacketType.TIP_PGE;
import static dev.footfall.internal.pt.PacketType.TSC;
import static dev.footfall.testing.Packets.stopAt;
import static dev.footfall.testing.Packets.syncWhileOff;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.testing.CpuRecords;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Decodes made-up recordings. A TSC tick is a nanosecond in them. */
class TraceRecordingTest {
  private static final long CODE = 0x401000;
  private static final int PMU = 8;
  private static final int TSC_BIT = 0x400;
  private static final int USER = 2;
  private static final int SWITCH_OUT = 1 << 13;

  @TempDir Path work;
  private PerfDataWriter writer;
  private DeclaredEvent event;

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
            () -> {
              map(10, first);
              map(20, second);
              run(0, 10, 1050, 1150);
              run(0, 20, 1250, 1350);
              run(1, 10, 1380, 1450);
              run(1, 20, 1550, 1650);
              run(0, 10, 1680, 1750);
              buffer(0, 0, Arrays.copyOf(zero.toArray(), firstEnd));
              buffer(1, 0, one.toArray());
              buffer(0, overlap, Arrays.copyOfRange(zero.toArray(), overlap, zero.size()));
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
  void buffersJoinInsideAPacketAndLostDataIsAGap() throws IOException {
    Path program = program("program", "nop; nop; nop; nop");
    byte[] early = turn(syncWhileOff(new PacketEncoder(), 1000), 1100, 0, 2).toArray();
    byte[] late = turn(syncWhileOff(new PacketEncoder(), 1200), 1300, 3, 4).toArray();
    Path recording =
        record(
            false,
            () -> {
              map(10, program);
              run(0, 10, 1050, 1350);
              buffer(0, 0, Arrays.copyOf(early, 29));
              buffer(0, 29, Arrays.copyOfRange(early, 29, early.length));
              buffer(0, 4096, late);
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
            () -> {
              map(10, program("host", "ud2"));
              run(0, 10, 1000, 1400);
              buffer(0, 0, packets);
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

  private Path record(boolean snapshots, Runnable records) {
    long fields =
        SampleField.IP
            | SampleField.TID
            | SampleField.TIME
            | SampleField.CPU
            | SampleField.IDENTIFIER;
    AttrBuilder attr = new AttrBuilder(PMU, TSC_BIT).period(1).samples(fields);
    event =
        new DeclaredEvent(
            "intel_pt//u",
            attr.flags(
                EventAttr.SAMPLE_ID_ALL | EventAttr.EXCLUDE_KERNEL | AttrBuilder.CONTEXT_SWITCH),
            List.of(1L));
    Path file = work.resolve("perf.data");
    try (PerfDataWriter opened = new PerfDataWriter(file, List.of(event))) {
      writer = opened;
      ByteSink info =
          new ByteSink().u32(RecordType.AUXTRACE_INFO).u16(0).u16(16 + 10 * Long.BYTES).u64(1);
      for (long word : new long[] {PMU, 0, 1, 0, 1, TSC_BIT, 0x800, 2, snapshots ? 1 : 0, 1}) {
        info.u64(word);
      }
      writer.write(info);
      records.run();
    }
    return file;
  }

  private void map(int pid, Path program) {
    ByteSink body = new ByteSink().u32(pid).u32(pid).u64(CODE).u64(0x1000).u64(0x1000);
    body.bytes(program.toString().getBytes(UTF_8)).u8(0).align(Long.BYTES);
    writer.encoder(event).at(1).other(RecordType.MMAP, USER, pid, pid, body);
  }

  private void run(int cpu, int pid, long from, long until) {
    RecordEncoder encoder = CpuRecords.encoder(writer, event, cpu);
    encoder.at(from).other(RecordType.SWITCH, 0, pid, pid, new ByteSink());
    encoder.at(until).other(RecordType.SWITCH, SWITCH_OUT, pid, pid, new ByteSink());
  }

  private void buffer(int cpu, long position, byte[] packets) {
    ByteSink data = new ByteSink().bytes(packets).align(Long.BYTES);
    ByteSink header = new ByteSink().u32(RecordType.AUXTRACE).u16(0).u16(48).u64(data.size());
    writer.write(header.u64(position).u64(2000).u32(cpu).u32(-1).u32(cpu).u32(0).bytes(data));
  }
}

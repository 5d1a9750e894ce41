package dev.footfall.fuzz;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.runtime.dart.DartClasses;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Small recordings of what this machine may be unable to record. */
final class MadeUpRecordings {
  static final int PID = 4321;

  /** In the example program, the start of a function and a taken branch. */
  static final long FUNCTION = 0x401150;

  private static final long BRANCH_FROM = 0x40119a;
  private static final long BRANCH_TO = 0x401188;
  private static final long CALLER = 0x401298;
  private static final long USER_MARKER = -512;
  private static final MmapRecord PROGRAM =
      new MmapRecord(PID, PID, 0x401000, 0x1000, 0x1000, true, "/opt/example/wordcount", null);

  private static final int CLOCK_MONOTONIC = 1;
  private static final int MISC_USER = 2;
  private static final int PT_PMU = 8;
  private static final int PT_TSC = 0x400;
  private static final int TRACEPOINT = 7;
  private static final String DART_PROBE =
      """
      name: alloc
      ID: 7
      format:
      \tfield:u64 addr;\toffset:0;\tsize:8;\tsigned:0;
      \tfield:u64 top;\toffset:8;\tsize:8;\tsigned:0;
      \tfield:u32 cid;\toffset:16;\tsize:4;\tsigned:0;
      \tfield:__data_loc char[] text;\toffset:20;\tsize:4;\tsigned:1;

      print fmt: "%llx %*d %s %s", REC->addr, 4, REC->top > 8 ? REC->cid << 1 : -1, \
      __get_str(text), __print_flags(REC->cid, "|", { 1, "A" }, { 2, "B" })
      """;

  private MadeUpRecordings() {}

  /** Stacks and branches in the example program, which forks. */
  static void branches(Path file) {
    DeclaredEvent event = event("cycles", new AttrBuilder(0, 0).branches(AttrBuilder.BRANCH_ANY));
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(event))) {
      RecordEncoder records = start(writer, event);
      records.at(2).fork(new TaskRecord(PID + 1, PID, PID + 1, PID, false));
      for (int i = 0; i < 4; i++) {
        SampleValues sample = sampleAt(BRANCH_TO + i).branch(BRANCH_FROM, BRANCH_TO, false);
        sample.branch(BRANCH_FROM, BRANCH_TO, true).branch(CALLER - 5, FUNCTION, false);
        records.at(3 + i).sample(PID + i % 2, PID + i % 2, sample);
      }
      writer.features().text(Features.ARCH, "x86_64").commandLine(List.of("wordcount"));
    }
  }

  static void dartAllocations(Path file) {
    AttrBuilder attr = new AttrBuilder(EventAttr.TYPE_TRACEPOINT, TRACEPOINT);
    DeclaredEvent event = event("dart:alloc", attr.samples(SampleField.RAW));
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(event))) {
      RecordEncoder records = start(writer, event);
      for (int id = 1; id < 4; id++) {
        ByteSink fields = new ByteSink().u64(1).u64(16L * id).u32(id).u16(24).u16(3).cString("ok");
        records.at(1 + id).sample(PID, PID, sampleAt(FUNCTION).raw(fields.toArray()));
      }
      DartClasses.Stub stub = new DartClasses.Stub(0x1150, 16, "_List");
      writer
          .features()
          .raw(Features.TRACING_DATA, TracingData.encode(4096, "", "", "dart", List.of(DART_PROBE)))
          .raw(Features.DART_CLASSES, new DartClasses(Map.of(1L, "Small"), List.of(stub)).encode());
    }
  }

  /** Samples throughout some generated code, one each second. */
  static void generatedCode(Path file, long start, int size) {
    DeclaredEvent event = event("cycles", new AttrBuilder(0, 0).clock(CLOCK_MONOTONIC));
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(event))) {
      RecordEncoder records = start(writer, event);
      records.mmap(new MmapRecord(PID, PID, start, size, start, true, "//anon", null));
      for (int offset = 0; offset < size; offset += 12) {
        records.at((1L + offset % 7) * 1_000_000_000).sample(PID, PID, sampleAt(start + offset));
      }
    }
  }

  /** Intel PT on one CPU: {@code packets} twice over, with a context switch and a loss between. */
  static void trace(Path file, byte[] packets) {
    AttrBuilder attr = traceAttr().flags(AttrBuilder.CONTEXT_SWITCH);
    DeclaredEvent event = event("intel_pt//u", attr);
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(event))) {
      writer.write(traceInfo(/* switches by records */ 2));
      RecordEncoder records = start(writer, event);
      for (long turn = 0; turn < 2; turn++) {
        long position = turn * (packets.length + Math.floorMod(-packets.length, Long.BYTES));
        int tid = PID + (int) turn;
        records.at(900 + 200 * turn).other(RecordType.SWITCH, 0, PID, tid, new ByteSink());
        records.other(RecordType.AUX, 0, PID, tid, new ByteSink().u64(0).u64(position).u64(turn));
        writer.write(traceData(packets, position));
      }
    }
  }

  static AttrBuilder traceAttr() {
    return new AttrBuilder(PT_PMU, PT_TSC);
  }

  /** The kind of trace, its clock, its configuration's bits, and its mode. */
  static ByteSink traceInfo(int switches) {
    long[] words = {
      1, PT_PMU, 0, 1, 0, 1, PT_TSC, 0x800, switches, 0, 1, 0x200, 0x3c000, 84, 2, 2, 8
    };
    ByteSink info = new ByteSink().u32(RecordType.AUXTRACE_INFO).u16(0).u16(8L + 8L * words.length);
    Arrays.stream(words).forEach(info::u64);
    return info;
  }

  static ByteSink traceData(byte[] packets, long position) {
    ByteSink data = new ByteSink().bytes(packets).align(Long.BYTES);
    ByteSink header = new ByteSink().u32(RecordType.AUXTRACE).u16(0).u16(48).u64(data.size());
    return header.u64(position).u64(2000).u32(0).u32(-1).u32(0).u32(0).bytes(data);
  }

  /** One second of a series, whose files share their reference to the wall clock. */
  static void rotated(Path file, int second, boolean asStream) throws IOException {
    DeclaredEvent event = event("cycles", new AttrBuilder(0, 0).clock(CLOCK_MONOTONIC));
    long first = second * 1_000_000_000L;
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        PerfDataWriter writer =
            asStream
                ? PerfDataWriter.toPipe("stream", channel, List.of(event))
                : new PerfDataWriter(file, List.of(event))) {
      writer.features().clockReference(new Features.ClockReference(CLOCK_MONOTONIC, 1L << 60, 1));
      writer.announceFeatures();
      RecordEncoder records = start(writer, event);
      for (int i = 0; i < 3; i++) {
        records.at(first + i).sample(PID, PID, sampleAt(BRANCH_TO + i));
        writer.finishRound();
      }
      writer.features().timeSpan(new Features.TimeSpan(first, first + 2));
    }
    Workspace.backdate(file);
  }

  /** A pipe from a big-endian machine. */
  static byte[] bigEndian() {
    ByteSink out = new ByteSink(ByteOrder.BIG_ENDIAN).u64(0x32454c4946524550L).u64(16);
    out.u32(RecordType.ATTR).u16(0).u16(8 + 64 + 8).u32(0).u32(64).u64(0).u64(1);
    out.u64(SampleField.IP | SampleField.TID | SampleField.CALLCHAIN).zeros(32).u64(1);
    out.u32(RecordType.COMM).u16(0).u16(24).u32(PID).u32(PID).cString("counter");
    out.u32(RecordType.MMAP).u16(MISC_USER).u16(56).u32(PID).u32(PID);
    out.u64(PROGRAM.start()).u64(PROGRAM.size()).u64(PROGRAM.fileOffset());
    out.cString("/wordcount").align(Long.BYTES);
    out.u32(RecordType.SAMPLE).u16(MISC_USER).u16(56).u64(FUNCTION).u32(PID).u32(PID);
    return out.u64(3).u64(USER_MARKER).u64(FUNCTION).u64(CALLER).toArray();
  }

  private static DeclaredEvent event(String name, AttrBuilder attr) {
    attr.period(1).flags(EventAttr.SAMPLE_ID_ALL);
    attr.samples(SampleField.SAMPLE_ID | SampleField.IP | SampleField.PERIOD);
    return new DeclaredEvent(name, attr.samples(SampleField.CALLCHAIN), List.of(1L));
  }

  private static RecordEncoder start(PerfDataWriter writer, DeclaredEvent event) {
    RecordEncoder records = writer.encoder(event).at(1);
    records.comm(new CommRecord(PID, PID, "wordcount", true));
    records.mmap(PROGRAM);
    return records;
  }

  private static SampleValues sampleAt(long address) {
    SampleValues sample = new SampleValues().at(CpuMode.USER, address);
    return sample.caller(USER_MARKER).caller(address).caller(CALLER);
  }
}

package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.testing.CpuRecords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a made-up recording of an Intel PT trace for each CPU. A TSC tick is a nanosecond. */
final class TracedRecording implements AutoCloseable {
  static final long FIELDS =
      SampleField.IP
          | SampleField.TID
          | SampleField.TIME
          | SampleField.CPU
          | SampleField.IDENTIFIER;

  private static final int PMU = 8;
  private static final int TSC_BIT = 0x400;
  private static final int KERNEL = 1;
  private static final int USER = 2;
  private static final int SWITCH_OUT = 1 << 13;

  final PerfDataWriter writer;
  private final DeclaredEvent event;

  /** With a {@code scheduler}, switches are that tracepoint's samples, and otherwise records. */
  TracedRecording(Path file, boolean snapshots, DeclaredEvent... scheduler) {
    boolean hasRecords = scheduler.length == 0;
    AttrBuilder attr = new AttrBuilder(PMU, TSC_BIT).period(1).samples(FIELDS);
    long flags = EventAttr.SAMPLE_ID_ALL | (hasRecords ? AttrBuilder.CONTEXT_SWITCH : 0);
    event = new DeclaredEvent("intel_pt//", attr.flags(flags), List.of(1L));
    List<DeclaredEvent> events = new ArrayList<>(List.of(scheduler));
    events.addFirst(event);
    writer = new PerfDataWriter(file, events);
    ByteSink info =
        new ByteSink().u32(RecordType.AUXTRACE_INFO).u16(0).u16(16 + 10 * Long.BYTES).u64(1);
    long[] words = {PMU, 0, 1, 0, 1, TSC_BIT, 0x800, hasRecords ? 2 : 1, snapshots ? 1 : 0, 1};
    for (long word : words) {
      info.u64(word);
    }
    writer.write(info);
  }

  /** Maps one page. */
  void map(int pid, long address, long offset, Object path) {
    ByteSink body = new ByteSink().u32(pid).u32(pid).u64(address).u64(0x1000).u64(offset);
    body.bytes(path.toString().getBytes(UTF_8)).u8(0).align(Long.BYTES);
    writer.encoder(event).at(1).other(RecordType.MMAP, pid < 0 ? KERNEL : USER, pid, pid, body);
  }

  void poke(long time, long address, byte[] before, byte[] after) {
    ByteSink body = new ByteSink().u64(address).u16(before.length).u16(after.length);
    body.bytes(before).bytes(after).align(Long.BYTES);
    writer.encoder(event).at(time).other(RecordType.TEXT_POKE, KERNEL, 0, 0, body);
  }

  void run(int cpu, int pid, long from, long until) {
    RecordEncoder encoder = CpuRecords.encoder(writer, event, cpu);
    encoder.at(from).other(RecordType.SWITCH, 0, pid, pid, new ByteSink());
    encoder.at(until).other(RecordType.SWITCH, SWITCH_OUT, pid, pid, new ByteSink());
  }

  void buffer(int cpu, long position, byte[] packets) {
    ByteSink data = new ByteSink().bytes(packets).align(Long.BYTES);
    ByteSink header = new ByteSink().u32(RecordType.AUXTRACE).u16(0).u16(48).u64(data.size());
    writer.write(header.u64(position).u64(2000).u32(cpu).u32(-1).u32(cpu).u32(0).bytes(data));
  }

  @Override
  public void close() {
    writer.close();
  }
}

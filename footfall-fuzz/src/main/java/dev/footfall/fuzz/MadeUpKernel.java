package dev.footfall.fuzz;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.BuildIdEntry;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.KernelSymbolRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.pt.AddressForm;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import java.nio.file.Path;
import java.util.List;

/** A kernel of one function with a static key, and a trace in which the key is turned. */
final class MadeUpKernel {
  static final long TEXT = 0xffffffff81000000L;
  static final String BUILD_ID = "0123456789abcdef0123456789abcdef01234567";
  static final String SOURCE =
      """
      .globl _text, keyed; .type keyed, @function
      _text: keyed: nop
      site: .byte 0x0f, 0x1f, 0x44, 0, 0
      nop; jmp *%rax
      exit: ret
      .size keyed, .-keyed
      .section .rodata
      __start___jump_table: .long site - ., 0; .quad 0; __stop___jump_table:
      __start_mcount_loc: .quad site; __stop_mcount_loc:
      .section .return_sites, "a"; .long exit - .
      .section .altinstructions, "a"; .long site - ., 0; .skip 6
      """;
  static final String SYMBOLS =
      """
      ffffffff81000000 T _text
      ffffffff81000000 T keyed
      ffffffff8100000a T _etext
      ffffffffc0000000 t probe\t[net]
      ffffffffc0001000 t mount\t[disk]
      ffffffffc0001100 d table\t[disk]
      """;

  private static final String SCHED_SWITCH =
      """
      name: sched_switch
      ID: 7
      format:
      \tfield:pid_t prev_pid;\toffset:4;\tsize:4;\tsigned:1;
      \tfield:pid_t next_pid;\toffset:8;\tsize:4;\tsigned:1;
      """;
  private static final byte[] OFF = {0x0f, 0x1f, 0x44, 0, 0};
  private static final byte[] ON = {(byte) 0xe9, 1, 0, 0, 0};
  private static final long MODULES = 0xffffffffc0000000L;
  private static final int PID = MadeUpRecordings.PID;

  private MadeUpKernel() {}

  static void trace(Path file) {
    DeclaredEvent trace = event("intel_pt//", MadeUpRecordings.traceAttr(), 1);
    AttrBuilder tracepoint = new AttrBuilder(EventAttr.TYPE_TRACEPOINT, 7).samples(SampleField.RAW);
    DeclaredEvent scheduler = event("sched:sched_switch", tracepoint, 2);
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(trace, scheduler))) {
      writer.write(MadeUpRecordings.traceInfo(/* switches by tracepoint */ 1));
      RecordEncoder records = writer.encoder(trace).at(1);
      records.mmap(new MmapRecord(-1, 0, TEXT, 0x1000, TEXT, true, "[kernel.kallsyms]_text", null));
      records.mmap(new MmapRecord(-1, 0, MODULES, 0x4000, 0, true, "[net]", null));
      records.mmap(new MmapRecord(-1, 0, MODULES + 0x1000, 0x1000, 0, true, "[disk]", null));
      records.kernelSymbol(new KernelSymbolRecord(MODULES + 0x8000, 16, false, "bpf_prog"));
      ByteSink poke = new ByteSink().u64(TEXT + 1).u16(OFF.length).u16(ON.length);
      records.at(1250).other(RecordType.TEXT_POKE, 1, 0, 0, poke.bytes(OFF).bytes(ON));

      PacketEncoder packets = new PacketEncoder().packet(PacketType.PSB);
      packets.packet(PacketType.TSC, 1000).mode(Long.SIZE).packet(PacketType.PSBEND);
      for (int turn = 0; turn < 2; turn++) {
        long time = 1100 + 200L * turn;
        byte[] fields = new ByteSink().u32(7).u32(PID + turn).u32(PID + turn + 1L).toArray();
        writer
            .encoder(scheduler)
            .at(time - 10)
            .sample(PID, PID + turn, new SampleValues().raw(fields));
        packets.packet(PacketType.TSC, time).address(PacketType.TIP_PGE, TEXT);
        packets.address(PacketType.TIP, TEXT + 9).address(PacketType.FUP, TEXT + 9);
        packets.address(PacketType.TIP_PGD, AddressForm.SUPPRESSED, 0);
        packets.packet(PacketType.TSC, time + 50);
      }
      writer.write(MadeUpRecordings.traceData(packets.toArray(), 0));
      writer
          .features()
          .buildId(new BuildIdEntry("[kernel.kallsyms]", BUILD_ID, CpuMode.KERNEL))
          .raw(
              Features.TRACING_DATA,
              TracingData.encode(4096, "", "", "sched", List.of(SCHED_SWITCH)));
    }
  }

  private static DeclaredEvent event(String name, AttrBuilder attr, long id) {
    attr.period(1).flags(EventAttr.SAMPLE_ID_ALL).samples(SampleField.SAMPLE_ID | SampleField.IP);
    return new DeclaredEvent(name, attr, List.of(id));
  }
}

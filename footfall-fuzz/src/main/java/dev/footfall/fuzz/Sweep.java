package dev.footfall.fuzz;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.unwind.Abi;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** A made-up recording with samples all over the start of a file, so it fits any small program. */
final class Sweep {
  /** Above any that Linux gives out. */
  static final int PID = 5_000_000;

  static final long START = 0x10000000;
  private static final int STEP = 13;

  /** The code of every seed lies within this many bytes of its start. */
  private static final int SIZE = 0x1000;

  private static final long STACK = 0x7ffc00000000L;
  private static final int STACK_WORDS = 16;
  private static final int IN_USER_MODE = 2;
  private static final int REGISTERS_OF_64_BITS = 2;

  /** The place of rip among the sampled registers. */
  private static final int IP = 8;

  private Sweep() {}

  /** Samples every few bytes of each program. */
  static Path write(Path file, String... programs) {
    return write(file, LongStream.range(0, SIZE / STEP).map(i -> i * STEP).toArray(), programs);
  }

  /** Each sample has registers, and a stack of addresses in the same file. */
  static Path write(Path file, long[] fileOffsets, String... programs) {
    long mask = Abi.X86_64.sampledRegisters();
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, 0)
            .period(1)
            .samples(SampleField.IP | SampleField.TID)
            .samples(SampleField.REGS_USER | SampleField.STACK_USER)
            .userRegisters(mask)
            .userStack(STACK_WORDS * Long.BYTES);
    DeclaredEvent event = new DeclaredEvent("cpu-clock", attr, List.of(1L));
    try (PerfDataWriter writer = new PerfDataWriter(file, List.of(event))) {
      RecordEncoder records = writer.encoder(event);
      for (int i = 0; i < programs.length; i++) {
        long start = START + (long) i * SIZE;
        records.mmap(new MmapRecord(PID, PID, start, SIZE, 0, true, programs[i], null));
        for (long offset : fileOffsets) {
          records.other(RecordType.SAMPLE, IN_USER_MODE, PID, PID, sample(start + offset, mask));
        }
      }
    }
    return file;
  }

  private static ByteSink sample(long ip, long mask) {
    ByteSink out = new ByteSink().u64(ip).u32(PID).u32(PID).u64(REGISTERS_OF_64_BITS);
    for (int register = 0; register < Long.bitCount(mask); register++) {
      out.u64(register == IP ? ip : STACK);
    }
    out.u64(STACK_WORDS * Long.BYTES);
    for (int word = 0; word < STACK_WORDS; word++) {
      out.u64(ip + word + 1);
    }
    return out.u64(STACK_WORDS * Long.BYTES);
  }
}

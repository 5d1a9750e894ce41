package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;

/**
 * Makes the sample that the kernel would take of a thread in user mode, with registers but with no
 * call chain or stack. The unwinder is given the stack beside it.
 */
public final class RegisterSample {
  private static final int REGISTERS_OF_64_BITS = 2;

  private RegisterSample() {}

  /** The header. The caller then adds its event's fields that come before the call chain. */
  public static ByteSink begin() {
    return new ByteSink().u32(RecordType.SAMPLE).u16(CpuMode.USER.misc()).u16(0);
  }

  public static Bytes finish(ByteSink begun, long[] registers) {
    begun.u64(/* call chain */ 0).u64(REGISTERS_OF_64_BITS);
    for (long register : registers) {
      begun.u64(register);
    }
    begun.u64(/* stack */ 0).patch(PerfRecord.SIZE_FIELD, begun.size(), Short.BYTES);
    return Bytes.of("a thread's registers", begun.toArray());
  }
}

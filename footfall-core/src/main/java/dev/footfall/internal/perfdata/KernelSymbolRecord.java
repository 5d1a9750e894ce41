package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/** A KSYMBOL record: the kernel generated or freed code, such as a BPF program or a trampoline. */
public record KernelSymbolRecord(long start, long size, boolean removed, String name) {
  public static KernelSymbolRecord read(PerfRecord record) {
    Bytes body = record.body();
    return new KernelSymbolRecord(
        body.u64(0), body.u32(8), (body.u16(14) & 1) != 0, body.paddedString(16, body.size() - 16));
  }
}

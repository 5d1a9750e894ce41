package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/**
 * A TEXT_POKE record: the kernel changed its own code. A trampoline that it makes has nothing
 * {@code before}, and one that it frees has nothing {@code after}.
 */
public record TextPokeRecord(long address, Bytes before, Bytes after) {
  private static final int CODE = 12;

  public static TextPokeRecord read(PerfRecord record) {
    Bytes body = record.body();
    int oldSize = body.u16(8);
    return new TextPokeRecord(
        body.u64(0), body.slice(CODE, oldSize), body.slice(CODE + oldSize, body.u16(10)));
  }
}

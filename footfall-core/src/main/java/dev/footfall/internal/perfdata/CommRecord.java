package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;

/** A COMM record: a thread took a name, by asking for it or through an exec. */
public record CommRecord(int pid, int tid, String name, boolean exec) {
  public static final int MISC_EXEC = 1 << 13;

  public static CommRecord read(PerfRecord record) {
    Bytes body = record.body();
    return new CommRecord(
        body.i32(0),
        body.i32(4),
        body.paddedString(8, body.size() - 8),
        (record.misc() & MISC_EXEC) != 0);
  }
}

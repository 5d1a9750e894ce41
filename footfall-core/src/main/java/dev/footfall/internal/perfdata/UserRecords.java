package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;

/** Writes the records that are the recorder's own, and so have no sample id. */
final class UserRecords {
  private UserRecords() {}

  static void append(int type, ByteSink body, ByteSink out) {
    body.align(Long.BYTES);
    out.u32(type).u16(0).u16(PerfRecord.HEADER_SIZE + body.size()).bytes(body);
  }
}

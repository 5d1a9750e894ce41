package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import java.nio.charset.StandardCharsets;

/**
 * One kind of footfall's own data in a recording. It travels in EVENT_TYPE records: perf fails on a
 * type that it does not know, but has skipped this one since it stopped writing it.
 *
 * <pre>
 * 0 u64 magic   8 u8 zero   9 u8 version   10 u16 length   12 u32 label   16 data
 * </pre>
 *
 * To a reader that does look, the magic is the id of an event, and the zero is its empty name. Each
 * kind gives the label its own meaning.
 */
public final class OwnRecord {
  public static final int MOST_DATA = 60 << 10;

  private static final int VERSION = 9;
  private static final int LENGTH = 10;
  private static final int LABEL = 12;
  private static final int DATA = 16;

  private final long magic;
  private final int version;

  /** {@code magic} has eight characters, and {@code version} is the one that is written. */
  public OwnRecord(String magic, int version) {
    this.magic = Bytes.of("magic", magic.getBytes(StandardCharsets.US_ASCII)).u64(0);
    this.version = version;
  }

  public void write(int label, byte[] data, ByteSink records) {
    int padding = -data.length & (Long.BYTES - 1);
    records.u32(RecordType.EVENT_TYPE).u16(0);
    records.u16(PerfRecord.HEADER_SIZE + DATA + data.length + padding);
    records.u64(magic).u8(0).u8(version).u16(data.length).u32(label);
    records.bytes(data).zeros(padding);
  }

  public boolean includes(PerfRecord record) {
    return record.type() == RecordType.EVENT_TYPE && record.body().u64(0) == magic;
  }

  public static int versionOf(PerfRecord record) {
    return record.body().u8(VERSION);
  }

  public static int labelOf(PerfRecord record) {
    return record.body().i32(LABEL);
  }

  public static Bytes dataOf(PerfRecord record) {
    return dataOf(record, 0);
  }

  /** For a kind with a header of its own, which the length leaves out. */
  public static Bytes dataOf(PerfRecord record, int headerSize) {
    return record.body().slice(DATA + headerSize, record.body().u16(LENGTH));
  }
}

package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the journal in EVENT_TYPE records. perf fails on a type that it does not know, but has
 * skipped this one since it stopped writing it.
 *
 * <pre>
 * 0 u64 magic   8 u8 zero   9 u8 version   10 u16 length   12 u32 sequence number   16 data
 * </pre>
 *
 * To a reader that does look, the magic is the id of an event, and the zero is its empty name.
 */
public final class JournalRecords {
  /** Version 2 only adds kinds of entry, but a reader that skipped them would name nothing. */
  static final int VERSION = 2;

  private static final long MAGIC = 0x4d564a66746f6f66L; // "footfJVM"
  private static final int VERSION_FIELD = 9;
  private static final int LENGTH_FIELD = 10;
  private static final int SEQUENCE_FIELD = 12;
  private static final int DATA = 16;
  private static final int MAX_DATA = 60 << 10;

  private int sequence;

  /** Appends whole perf records that carry the next part of the journal. */
  public void wrap(byte[] journal, ByteSink records) {
    for (int at = 0; at < journal.length; at += MAX_DATA) {
      int length = Math.min(MAX_DATA, journal.length - at);
      int padding = -length & (Long.BYTES - 1);
      records.u32(RecordType.EVENT_TYPE).u16(0);
      records.u16(PerfRecord.HEADER_SIZE + DATA + length + padding);
      records.u64(MAGIC).u8(0).u8(VERSION).u16(length).u32(sequence++);
      records.bytes(journal, at, length).zeros(padding);
    }
  }

  /** The journal of a recording up to its first gap; empty if it has none. */
  static Bytes unwrap(PerfData recording, Diagnostics diagnostics) {
    Collector collector = new Collector(recording.name(), diagnostics);
    recording.forEachSideband(collector);
    try (Spool spool = collector.spool) {
      return spool == null ? Bytes.EMPTY : spool.toBytes();
    }
  }

  private static final class Collector implements Consumer<PerfRecord> {
    private final String name;
    private final Diagnostics diagnostics;
    private @Nullable Spool spool;
    private long expected;
    private boolean stopped;

    Collector(String name, Diagnostics diagnostics) {
      this.name = name;
      this.diagnostics = diagnostics;
    }

    @Override
    public void accept(PerfRecord record) {
      if (stopped || record.type() != RecordType.EVENT_TYPE || record.body().u64(0) != MAGIC) {
        return;
      }
      Bytes body = record.body();
      if (body.u8(VERSION_FIELD) > VERSION) {
        stopped = true;
        diagnostics.damage(
            (name + ": its Java code is kept in format " + body.u8(VERSION_FIELD))
                + ", which needs a newer footfall; Java frames are left unnamed");
      } else if (body.u32(SEQUENCE_FIELD) != expected) {
        stopped = true;
        diagnostics.damage(
            record.malformed("a part of the Java code is missing before this").getMessage()
                + "; Java frames in later code are left unnamed");
      } else {
        append(body.toArray(DATA, body.u16(LENGTH_FIELD)));
      }
    }

    private void append(byte[] data) {
      if (spool == null) {
        spool = new Spool(name + " (its Java code)");
      }
      spool.write(ByteBuffer.wrap(data));
      expected++;
    }
  }
}

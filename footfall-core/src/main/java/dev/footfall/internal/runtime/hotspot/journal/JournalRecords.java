package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.OwnRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries the journal in {@link OwnRecord}s, whose labels number them from 0. */
public final class JournalRecords {
  /** Version 2 only adds kinds of entry, but a reader that skipped them would name nothing. */
  static final int VERSION = 2;

  private static final OwnRecord RECORD = new OwnRecord("footfJVM", VERSION);

  private int sequence;

  /** Appends whole perf records that carry the next part of the journal. */
  public void wrap(byte[] journal, ByteSink records) {
    for (int at = 0; at < journal.length; at += OwnRecord.MOST_DATA) {
      int end = Math.min(at + OwnRecord.MOST_DATA, journal.length);
      RECORD.write(sequence++, Arrays.copyOfRange(journal, at, end), records);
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
      if (stopped || !RECORD.includes(record)) {
        return;
      }
      int version = OwnRecord.versionOf(record);
      if (version > VERSION) {
        stopped = true;
        diagnostics.damage(
            (name + ": its Java code is kept in format " + version)
                + ", which needs a newer footfall; Java frames are left unnamed");
      } else if (OwnRecord.labelOf(record) != expected) {
        stopped = true;
        diagnostics.damage(
            record.malformed("a part of the Java code is missing before this").getMessage()
                + "; Java frames in later code are left unnamed");
      } else {
        append(OwnRecord.dataOf(record));
      }
    }

    private void append(Bytes data) {
      if (spool == null) {
        spool = new Spool(name + " (its Java code)");
      }
      spool.write(ByteBuffer.wrap(data.toArray(0, data.size())));
      expected++;
    }
  }
}

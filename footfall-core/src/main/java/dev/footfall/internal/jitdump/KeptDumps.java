package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.OwnRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The dumps and perf maps that earlier releases kept inside a recording. They travel in EVENT_TYPE
 * records, which perf skips.
 *
 * <pre>
 * 0 u64 magic   8 u8 zero   9 u8 version   10 u16 length   12 u32 pid
 * 16 u64 offset in the file   24 u32 1 for a perf map, 0 for a jitdump   28 u32 zero   32 data
 * </pre>
 */
public final class KeptDumps {
  private static final int VERSION = 1;
  private static final OwnRecord RECORD = new OwnRecord("footfJIT", VERSION);
  private static final int OFFSET_FIELD = 16;
  private static final int IS_MAP_FIELD = 24;
  private static final int HEADER_SIZE = 16;

  private final Diagnostics diagnostics;
  private final String recordingName;
  private final Map<String, Spool> spools = new TreeMap<>();
  private final Map<String, Long> sizes = new HashMap<>();

  private KeptDumps(String recordingName, Diagnostics diagnostics) {
    this.recordingName = recordingName;
    this.diagnostics = diagnostics;
  }

  /** Each file up to its first gap, under its usual name. Dumps come before maps. */
  public static List<Bytes> of(PerfData recording, Diagnostics diagnostics) {
    KeptDumps kept = new KeptDumps(recording.name(), diagnostics);
    try {
      if (recording.census().records().containsKey(RecordType.EVENT_TYPE)) {
        recording.forEachSideband(kept::accept);
      }
      List<Bytes> files = new ArrayList<>();
      kept.spools.values().forEach(spool -> files.add(spool.toBytes()));
      return files;
    } finally {
      kept.spools.values().forEach(Spool::close);
    }
  }

  private void accept(PerfRecord record) {
    if (!RECORD.includes(record)) {
      return;
    }
    Bytes body = record.body();
    if (OwnRecord.versionOf(record) != VERSION) {
      diagnostics.damage(
          (recordingName + ": its JIT dumps are kept in format " + OwnRecord.versionOf(record))
              + ", which needs a newer footfall; their code is left unnamed");
      return;
    }
    JitFormat format = body.u32(IS_MAP_FIELD) == 0 ? JitFormat.PERF_JITDUMP : JitFormat.PERF_MAP;
    String name = format.fileName(OwnRecord.labelOf(record));
    long size = sizes.getOrDefault(name, 0L);
    if (body.u64(OFFSET_FIELD) != size) {
      diagnostics.damage(
          recordingName + ": a part of " + name + " is missing; its later code is left unnamed");
      return;
    }
    Bytes data = OwnRecord.dataOf(record, HEADER_SIZE);
    spools.computeIfAbsent(name, Spool::new).write(ByteBuffer.wrap(data.toArray(0, data.size())));
    sizes.put(name, size + data.size());
  }
}

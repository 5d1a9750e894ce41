package dev.footfall.internal.jitdump;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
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
  private static final long MAGIC = 0x54494a66746f6f66L; // "footfJIT"
  private static final int VERSION_FIELD = 9;
  private static final int LENGTH_FIELD = 10;
  private static final int PID_FIELD = 12;
  private static final int OFFSET_FIELD = 16;
  private static final int IS_MAP_FIELD = 24;
  private static final int DATA = 32;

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
    if (record.type() != RecordType.EVENT_TYPE || record.body().u64(0) != MAGIC) {
      return;
    }
    Bytes body = record.body();
    if (body.u8(VERSION_FIELD) != VERSION) {
      diagnostics.damage(
          (recordingName + ": its JIT dumps are kept in format " + body.u8(VERSION_FIELD))
              + ", which needs a newer footfall; their code is left unnamed");
      return;
    }
    JitFormat format = body.u32(IS_MAP_FIELD) == 0 ? JitFormat.PERF_JITDUMP : JitFormat.PERF_MAP;
    String name = format.fileName(body.i32(PID_FIELD));
    long size = sizes.getOrDefault(name, 0L);
    if (body.u64(OFFSET_FIELD) != size) {
      diagnostics.damage(
          recordingName + ": a part of " + name + " is missing; its later code is left unnamed");
      return;
    }
    byte[] data = body.toArray(DATA, body.u16(LENGTH_FIELD));
    spools.computeIfAbsent(name, Spool::new).write(ByteBuffer.wrap(data));
    sizes.put(name, size + data.length);
  }
}

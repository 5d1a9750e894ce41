package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.bytes.Bytes;
import java.util.Map;
import java.util.TreeMap;

/**
 * User call chains that the kernel wrote later than their samples, on the way back to user space.
 * Several samples may share one, by its cookie.
 */
final class DeferredChains {
  private final IntObjectHashMap<LongLongHashMap> positionsByThread = new IntObjectHashMap<>();
  private final TreeMap<Long, Bytes> streamsByBase = new TreeMap<>();

  void add(PerfRecord record, RecordStream stream) {
    Bytes body = record.body();
    body.cursor(16).count(body.u64(8), 8);
    if (!positionsByThread.containsKey(record.tid())) {
      positionsByThread.put(record.tid(), new LongLongHashMap());
    }
    positionsByThread.get(record.tid()).put(body.u64(0), record.position());
    streamsByBase.put(stream.base(), stream.bytes());
  }

  /** The addresses of a chain, which are none if it never arrived. */
  Bytes find(int tid, long cookie) {
    LongLongHashMap positions = positionsByThread.getOrDefault(tid, positionsByThread.get(-1));
    long position = positions == null ? -1 : positions.getOrDefault(cookie, -1);
    Map.Entry<Long, Bytes> stream = streamsByBase.floorEntry(position);
    if (stream == null) {
      return Bytes.EMPTY;
    }
    long body = position - stream.getKey() + PerfRecord.HEADER_SIZE;
    return stream.getValue().slice(body + 16, 8 * stream.getValue().u64(body + 8));
  }
}

package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.RecordType;

/**
 * A thread that starts while its parent is being attached to inherits the counters of some CPUs,
 * and nothing tells which. It gets a whole set of its own, and where it then has two, the samples
 * of the second are dropped.
 */
final class Duplicates {
  /** For each counter's id, a number that those of the same event and CPU share. */
  private final LongIntHashMap places = new LongIntHashMap();

  /** For each thread, the counter that first sampled it in each place. */
  private final IntObjectHashMap<LongLongHashMap> chosen = new IntObjectHashMap<>();

  void add(long id, int event, int cpu) {
    places.put(id, event << Short.SIZE | cpu);
  }

  boolean includes(Bytes records, long offset) {
    int type = records.i32(offset);
    if (type == RecordType.EXIT) {
      chosen.remove(records.i32(offset + RecordPatch.TASK_TID));
    }
    long id = type == RecordType.SAMPLE ? records.u64(offset + RecordPatch.SAMPLE_ID) : 0;
    int place = places.getOrDefault(id, -1);
    if (place < 0) {
      return false;
    }
    int tid = records.i32(offset + RecordPatch.SAMPLE_TID);
    LongLongHashMap counters = chosen.get(tid);
    if (counters == null) {
      counters = new LongLongHashMap();
      chosen.put(tid, counters);
    }
    counters.putIfAbsent(place, id);
    return counters.get(place) != id;
  }
}

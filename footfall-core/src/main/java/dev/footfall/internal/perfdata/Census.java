package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.footfall.internal.bytes.Bytes;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How many records of each kind a recording has, and how many it says were lost. */
public final class Census {
  private static final int MISC_FILTERED_BY_BPF = 1 << 15;

  private final IntLongHashMap sidebandByType = new IntLongHashMap();
  private long[] samplesByEvent = new long[1];
  private long samples;
  private long firstTime = Long.MAX_VALUE;
  private long lastTime;
  private long lostFromRing;
  private long lostByCounter;
  private long lostByHardware;

  Census() {}

  /** All SAMPLE records. */
  public long samples() {
    return samples;
  }

  public long samples(Event event) {
    return event.index() < samplesByEvent.length ? samplesByEvent[event.index()] : 0;
  }

  /**
   * Samples that never reached the file. Since Linux 6.0 an overflowing ring is told twice, by LOST
   * records and by totals that perf reads from its counters at the end, and counts once.
   */
  public long lost() {
    return Math.max(lostFromRing, lostByCounter) + lostByHardware;
  }

  /** The earliest sample's time in nanoseconds, or 0 if no sample has one. */
  public long firstTime() {
    return Math.min(firstTime, lastTime);
  }

  /** The latest sample's time in nanoseconds, or 0 if no sample has one. */
  public long lastTime() {
    return lastTime;
  }

  /** Records by {@link RecordType}. */
  public SortedMap<Integer, Long> records() {
    SortedMap<Integer, Long> counts = new TreeMap<>(Integer::compareUnsigned);
    for (IntLongCursor entry : sidebandByType) {
      counts.put(entry.key, entry.value);
    }
    if (samples > 0) {
      counts.put(RecordType.SAMPLE, samples);
    }
    return counts;
  }

  /** The event is null if the recording never declared it. */
  void countSample(@Nullable Event event, long time) {
    countSamples(event, 1, time > 0 ? time : Long.MAX_VALUE, time);
  }

  /** {@code first} and {@code last} are the least and the greatest of their times above 0. */
  void countSamples(@Nullable Event event, long count, long first, long last) {
    samples += count;
    firstTime = Math.min(firstTime, first);
    lastTime = Math.max(lastTime, last);
    if (event != null) {
      if (event.index() >= samplesByEvent.length) {
        samplesByEvent = Arrays.copyOf(samplesByEvent, event.index() + 1);
      }
      samplesByEvent[event.index()] += count;
    }
  }

  void countSideband(PerfRecord record) {
    sidebandByType.addTo(record.type(), 1);
    if (record.type() == RecordType.LOST) {
      lostFromRing += record.body().u64(8);
    } else if (record.type() == RecordType.LOST_SAMPLES
        && (record.misc() & MISC_FILTERED_BY_BPF) == 0) {
      Bytes body = record.body();
      Event event = record.event();
      if (event != null && event.attr().reads(EventAttr.READ_LOST) && record.time() <= 0) {
        lostByCounter += body.u64(0);
      } else {
        lostByHardware += body.u64(0);
      }
    }
  }
}

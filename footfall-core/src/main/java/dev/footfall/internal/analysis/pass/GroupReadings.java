package dev.footfall.internal.analysis.pass;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import java.util.BitSet;

/**
 * Weighs the samples that carry their group's counters ({@code perf record -e '{a,b}:S'}), by how
 * far each counter moved since its last reading. One instance must see all samples, in order.
 */
final class GroupReadings {
  private final LongLongHashMap lastReadings = new LongLongHashMap();

  // The event of each counter of the current sample, and how far it moved.
  private final IntArrayList events = new IntArrayList();
  private final LongArrayList distances = new LongArrayList();

  static boolean areIn(PerfData data) {
    for (Event event : data.events()) {
      if (event.attr().samples(SampleField.READ)) {
        return true;
      }
    }
    return false;
  }

  /** Moves on to a sample, and returns whether it has readings. */
  boolean read(Sample sample) {
    if (sample.counterCount() == 0 || !sample.event().attr().reads(EventAttr.READ_ID)) {
      return false;
    }
    events.clear();
    distances.clear();
    for (int i = 0; i < sample.counterCount(); i++) {
      Event event = sample.counterEvent(i);
      if (event != null) {
        // An inherited counter has one id, and a value of its own in each thread.
        long thread = event.attr().has(EventAttr.INHERIT) ? (long) sample.tid() << 32 : 0;
        long value = sample.counterValue(i);
        events.add(event.index());
        distances.add(Math.max(0, value - lastReadings.put(sample.counterId(i) ^ thread, value)));
      }
    }
    return true;
  }

  long movedIn(BitSet chosen) {
    long moved = 0;
    for (int i = 0; i < events.size(); i++) {
      moved += chosen.get(events.get(i)) ? distances.get(i) : 0;
    }
    return moved > 0 ? moved : SampleView.NO_WEIGHT;
  }
}

package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import java.util.BitSet;
import java.util.List;

/**
 * Says how much of the chosen events a sample stands for. That is its period, unless counters are
 * read with it ({@code perf record -e '{a,b}:S'}): then it is how far they moved since their last
 * reading, and one instance must see all samples in file order.
 */
public final class EventWeights {
  /** The weight of a sample that says nothing about the chosen events. */
  public static final long NOT_CHOSEN = -1;

  private final BitSet chosen = new BitSet();
  private final LongLongHashMap lastReadings = new LongLongHashMap();

  public EventWeights(List<Event> events) {
    events.forEach(event -> chosen.set(event.index()));
  }

  /** How many threads may share the samples. */
  public static int usableThreads(PerfData data, int threads) {
    for (Event event : data.events()) {
      if (event.attr().samples(SampleField.READ)) {
        return 1;
      }
    }
    return threads;
  }

  public long of(Sample sample) {
    if (sample.counterCount() == 0 || !sample.event().attr().reads(EventAttr.READ_ID)) {
      return chosen.get(sample.event().index()) ? sample.period() & Long.MAX_VALUE : NOT_CHOSEN;
    }
    long moved = 0;
    for (int i = 0; i < sample.counterCount(); i++) {
      Event event = sample.counterEvent(i);
      if (event != null && chosen.get(event.index())) {
        // An inherited counter has one id, and a value of its own in each thread.
        long thread = event.attr().has(EventAttr.INHERIT) ? (long) sample.tid() << 32 : 0;
        long value = sample.counterValue(i);
        moved += Math.max(0, value - lastReadings.put(sample.counterId(i) ^ thread, value));
      }
    }
    return moved > 0 ? moved : NOT_CHOSEN;
  }
}

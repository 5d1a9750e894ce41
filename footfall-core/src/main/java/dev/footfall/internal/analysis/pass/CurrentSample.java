package dev.footfall.internal.analysis.pass;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.CallStack;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.ThreadNames;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A sample of a recording. Its thread and stack are worked out once, for the first collector that
 * asks.
 */
public final class CurrentSample implements SampleView {
  /** A thread's label, and what it holds for. */
  private record Known(ThreadLabel label, long cgroup, long from, long until) {}

  private final Recording recording;
  private final Sample fields;
  private final @Nullable GroupReadings readings;
  private final IntObjectHashMap<Known> latestByTid = new IntObjectHashMap<>();
  private @Nullable CallStack stack;
  private @Nullable PlaceResolver resolver;
  private @Nullable Known thread;
  private boolean hasStack;
  private boolean hasReadings;
  private long moment;

  CurrentSample(Recording recording, @Nullable GroupReadings readings) {
    this.recording = recording;
    this.readings = readings;
    fields = recording.data().newSample();
  }

  void read(PerfRecord record) {
    fields.read(record);
    moment = recording.data().momentOf(fields);

    hasStack = false;
    hasReadings = readings != null && readings.read(fields);
  }

  /** What the record holds. It is the same object for every sample of one thread of the pass. */
  public Sample fields() {
    return fields;
  }

  /** When it was taken, as the code image counts. */
  public long moment() {
    return moment;
  }

  public CallStack stack() {
    if (stack == null) {
      stack = new CallStack(recording);
    }
    if (!hasStack) {
      stack.read(fields);
      hasStack = true;
    }
    return stack;
  }

  /**
   * Turns addresses into {@code places}. All collectors of a pass must give the same places, and
   * then find each other's addresses in the cache.
   */
  public PlaceResolver resolverFor(Places places) {
    if (resolver == null) {
      resolver = new PlaceResolver(recording.image(), places);
    } else if (resolver.places() != places) {
      throw new IllegalArgumentException("the collectors of a pass share their places");
    }
    return resolver;
  }

  @Override
  public long weightIn(BitSet events) {
    if (hasReadings && readings != null) {
      return readings.movedIn(events);
    }
    return events.get(fields.event().index()) ? fields.period() & Long.MAX_VALUE : NO_WEIGHT;
  }

  @Override
  public long time() {
    return fields.time();
  }

  @Override
  public int cpu() {
    return fields.cpu();
  }

  @Override
  public ThreadLabel thread() {
    Known known = thread;
    if (known == null || !holds(known)) {
      known = findThread();
      thread = known;
    }
    return known.label;
  }

  private Known findThread() {
    Known known = latestByTid.get(fields.tid());
    if (known == null || !holds(known)) {
      ThreadNames.Spell spell = recording.threadNames().spellAt(fields.tid(), moment);
      String cgroup = recording.cgroups().pathOf(fields.cgroup());
      ThreadLabel label =
          new ThreadLabel(
              fields.pid(), fields.tid(), spell.name(), spell.name(), spell.pool(), cgroup);
      known = new Known(label, fields.cgroup(), spell.from(), spell.until());
      latestByTid.put(fields.tid(), known);
    }
    return known;
  }

  private boolean holds(Known known) {
    return known.label.tid() == fields.tid()
        && known.label.pid() == fields.pid()
        && known.cgroup == fields.cgroup()
        && moment >= known.from
        && moment < known.until;
  }
}

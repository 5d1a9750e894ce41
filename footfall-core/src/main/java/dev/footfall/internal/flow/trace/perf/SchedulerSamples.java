package dev.footfall.internal.flow.trace.perf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Chunk;
import dev.footfall.internal.perfdata.Damage;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracingData;
import org.jspecify.annotations.Nullable;

/** Reads context switches from the samples of the {@code sched_switch} tracepoint. */
final class SchedulerSamples {
  private static final String EVENT = "sched:sched_switch";

  private SchedulerSamples() {}

  static @Nullable Event eventOf(PerfData data) {
    for (Event event : data.events()) {
      if (event.attr().type() == EventAttr.TYPE_TRACEPOINT && event.name().startsWith(EVENT)) {
        return event;
      }
    }
    return null;
  }

  /** Returns whether the recording has such samples, with all that it takes to place them. */
  static boolean read(PerfData data, Switches switches, Diagnostics diagnostics) {
    Event event = eventOf(data);
    TracepointFormat.Slot next = event == null ? null : nextThreadOf(event, data);
    if (event == null || next == null || !isPlaced(event.attr())) {
      return false;
    }
    Sample sample = data.newSample();
    Damage damage = new Damage();
    for (Chunk chunk : data.chunks()) {
      data.forEachSample(
          chunk,
          damage,
          record -> {
            if (sample.read(record).event().index() == event.index()) {
              switches.accept(sample, (int) next.number(sample.raw()));
            }
          });
    }
    damage.report(diagnostics);
    switches.finish();
    return true;
  }

  private static boolean isPlaced(EventAttr attr) {
    return attr.samples(SampleField.RAW)
        && attr.samples(SampleField.TIME)
        && attr.samples(SampleField.CPU);
  }

  private static TracepointFormat.@Nullable Slot nextThreadOf(Event event, PerfData data) {
    Bytes section = data.features().section(Features.TRACING_DATA);
    if (section != null) {
      for (TracepointFormat format : TracingData.formats(section)) {
        if (format.id() == event.attr().config()) {
          return format.slots().get("next_pid");
        }
      }
    }
    return null;
  }
}

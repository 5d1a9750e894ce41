package dev.footfall.internal.capture.events;

import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the kernel is asked for in one recording: the wanted events with the fields that they
 * share, and the tracking of mappings and tasks.
 *
 * <p>Copies of stacks can fill a ring within milliseconds. Mappings and tasks, on which all later
 * samples depend, then come from an event of their own, into small rings of their own.
 */
final class EventSet {
  /** About what the start of a program writes, whose files may soon be gone. */
  private static final int TRACKING_WATERMARK = 512;

  /** Above all ids that the kernel will give out. */
  private static final long FIRST_MADE_UP_ID = 1L << 62;

  private static final long TRACKING =
      AttrBuilder.MMAP
          | AttrBuilder.MMAP2
          | AttrBuilder.COMM
          | AttrBuilder.COMM_EXEC
          | AttrBuilder.TASK;
  private static final long AFTER_TIME =
      SampleField.ID | SampleField.STREAM_ID | SampleField.CPU | SampleField.IDENTIFIER;

  /** What the events are opened on. */
  enum Kind {
    HELD_COMMAND,
    RUNNING_THREADS,
    SCOPE
  }

  final Kind kind;

  /** Those that the recording declares. */
  final List<OpenEvent> declared = new ArrayList<>();

  /** The event that only tracks. */
  @Nullable OpenEvent tracker;

  /** Of a scope, the event that tells of new cgroups and BPF programs, whoever makes them. */
  @Nullable OpenEvent machineTracker;

  EventSet(List<SampledEvent> wanted, Kind kind, RingSizes.Choice sizes) {
    this.kind = kind;
    long tracking = trackingFor(wanted);
    for (SampledEvent event : wanted) {
      AttrBuilder attr =
          withCommonFields(event.attr()).wakeUpAt(RingSizes.watermark(sizes.samples()));
      if (attr.toAttr().isUnwound()) {
        attr.unwound(RingSizes.copyFitting(attr.toAttr(), sizes.samples()));
      }
      List<Long> ids = new ArrayList<>();
      byte[] forKernel = null;
      if (event.madeUp()) {
        ids.add(FIRST_MADE_UP_ID + declared.size());
      } else {
        // Older readers refuse a recording that declares this format, and no sample depends on it.
        AttrBuilder asked = KernelFeature.LOST_COUNTS.addIfPresentTo(attr.forKernel());
        if (tracking != 0 && sizes.tracking() != 0) {
          tracker = asTracker(trackerLike(attr).flags(tracking));
        } else {
          asked.flags(tracking);
        }
        attr.flags(tracking);
        tracking = 0;
        forKernel = asked.toArray();
      }
      declared.add(
          new OpenEvent(new DeclaredEvent(event.name(), attr, ids), forKernel, event.filter()));
    }
    if (kind == Kind.SCOPE) {
      AttrBuilder first = declared.getFirst().declared.attr();
      long news =
          (first.toAttr().samples(SampleField.CGROUP) ? AttrBuilder.CGROUP : 0)
              | (KernelFeature.KERNEL_SYMBOLS.isPresent() ? AttrBuilder.KSYMBOL : 0);
      machineTracker =
          asTracker(trackerLike(first.flags(news)).flags(news).readFormat(Counter.TIME_ENABLED));
    }
  }

  /** An event's samples alone, for a twin that shares its rings. */
  static AttrBuilder withoutTracking(OpenEvent event) {
    return event
        .declared
        .attr()
        .forKernel()
        .withoutFlags(
            TRACKING | AttrBuilder.CONTEXT_SWITCH | AttrBuilder.BUILD_ID | AttrBuilder.MMAP_DATA);
  }

  /** The tracker comes last, so a thread whose birth it tells of has inherited every event. */
  List<OpenEvent> withTracker() {
    List<OpenEvent> all = new ArrayList<>(declared);
    if (tracker != null) {
      all.add(tracker);
    }
    return all;
  }

  List<OpenEvent> all() {
    List<OpenEvent> all = withTracker();
    if (machineTracker != null) {
      all.add(machineTracker);
    }
    return all;
  }

  /** Where a record that is no sample has its time. */
  int timeFromEnd() {
    return Long.BYTES * (1 + Long.bitCount(declared.getLast().layout.sampleType() & AFTER_TIME));
  }

  private static long trackingFor(List<SampledEvent> wanted) {
    long tracking = TRACKING | (KernelFeature.BUILD_IDS.isPresent() ? AttrBuilder.BUILD_ID : 0);
    for (SampledEvent event : wanted) {
      // perf finds call-frame information only through the mapping that holds it, which is no code.
      tracking |= event.attr().toAttr().samples(SampleField.STACK_USER) ? AttrBuilder.MMAP_DATA : 0;
    }
    return tracking;
  }

  /** Its records end as the event's do, so that they can pass for that one's. */
  private AttrBuilder trackerLike(AttrBuilder event) {
    return withCommonFields(Events.dummy())
        .samples(event.toAttr().sampleType() & SampleField.SAMPLE_ID)
        .wakeUpAt(TRACKING_WATERMARK);
  }

  private static OpenEvent asTracker(AttrBuilder attr) {
    return new OpenEvent(
        new DeclaredEvent("mappings", attr, new ArrayList<>()), attr.toArray(), null);
  }

  private AttrBuilder withCommonFields(AttrBuilder attr) {
    return attr.copy()
        .samples(SampleField.IDENTIFIER | SampleField.IP | SampleField.TID | SampleField.TIME)
        .flags(AttrBuilder.DISABLED | EventAttr.SAMPLE_ID_ALL)
        .flags(kind == Kind.SCOPE ? 0 : EventAttr.INHERIT)
        .flags(kind == Kind.HELD_COMMAND ? AttrBuilder.ENABLE_ON_EXEC : 0)
        .clock(Clock.MONOTONIC.id());
  }
}

package dev.footfall.internal.analysis.jit;

import static dev.footfall.internal.jitdump.JitDump.NANOS_PER_SECOND;

import dev.footfall.agent.JitFormat;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.TimeConversion;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Turns a dump's times into a recording's, and says how far off the result may be.
 *
 * @param cycles how to read times that count cycles, else null
 * @param offset what to add to a time in nanoseconds
 * @param grain a second if the dump gives only whole ones, else 0
 * @param slack the error of an {@code offset} that was estimated at {@code anchor}, else 0
 */
record DumpTiming(
    @Nullable TimeConversion cycles, long offset, long grain, long slack, long anchor) {
  private static final int DEFAULT_CLOCK = -1;

  /** How long a JIT may take from mapping its dump to reading the clock for it. */
  private static final long MARKER_SLACK = TimeUnit.MILLISECONDS.toNanos(50);

  /** NTP lets the monotonic clock run off perf's by at most 500 parts in a million. */
  private static final long DRIFT_DIVISOR = 2000;

  /**
   * Ties the clocks exactly where the recording allows, or else by the moment at which the dump was
   * mapped. Null if neither works.
   *
   * @param markerTime 0 if unknown
   */
  static @Nullable DumpTiming between(JitDump dump, JitTraces traces, int pid, long markerTime) {
    JitDump.Clock clock = dump.clock();
    if (clock == JitDump.Clock.NONE || !traces.recording.isTimed()) {
      return null;
    }
    EventAttr attr = traces.recording.events().getFirst().attr();
    int recordingClock = attr.has(EventAttr.USE_CLOCKID) ? attr.clockId() : DEFAULT_CLOCK;
    if (clock == JitDump.Clock.CYCLES
        && markerTime > 0
        && Math.abs(opened(dump) - markerTime) < NANOS_PER_SECOND) {
      clock = JitDump.Clock.MONOTONIC; // the flag is uninitialised memory
    }
    TimeConversion cycles = clock == JitDump.Clock.CYCLES ? traces.cycles : null;
    if (clock == JitDump.Clock.CYCLES && cycles == null) {
      return null;
    }
    long grain = dump.hasWholeSeconds() ? NANOS_PER_SECOND : 0;
    DumpTiming same = new DumpTiming(cycles, 0, grain, 0, 0);
    if (recordingClock == idOf(clock)) {
      long lead = clock == JitDump.Clock.MONOTONIC ? traces.recording.features().clockLead(pid) : 0;
      return new DumpTiming(cycles, -lead, grain, 0, 0);
    }
    Features.ClockReference wall = traces.recording.features().clockReference();
    if (clock == JitDump.Clock.WALL && wall != null) {
      return new DumpTiming(null, wall.recordingClock() - wall.wallClock(), grain, 0, 0);
    }
    if (markerTime <= 0) {
      return null;
    }
    long offset = markerTime - same.convert(opened(dump)) - grain / 2;
    return new DumpTiming(cycles, offset, grain, MARKER_SLACK + grain / 2, markerTime);
  }

  /** Why time cannot tell two functions at one address apart, and the cure. */
  static String whyUnsure(JitDump dump, @Nullable DumpTiming timing) {
    if (dump.header().format() == JitFormat.PERF_MAP) {
      return "a perf map has no times, so each address went to its last owner;"
          + " have the runtime write a jitdump instead";
    }
    if (timing == null) {
      return "the dump's times cannot be tied to the recording's, so each address went to its"
          + " last owner; record with -k mono";
    }
    return timing.slack > 0
        ? "the recording's clock is not the dump's, and their offset was estimated;"
            + " record with -k mono"
        : "the dump gives times in whole seconds; perf's jitdump format gives nanoseconds";
  }

  boolean isExact() {
    return grain == 0 && slack == 0;
  }

  /** For whole seconds, the start of the second. */
  long convert(long dumpTime) {
    return (cycles == null ? dumpTime : cycles.nanoseconds(dumpTime)) + offset;
  }

  /** The earliest moment at which a record of this time can have been written. */
  long earliest(long dumpTime) {
    long time = convert(dumpTime);
    return time - slackAt(time);
  }

  long latest(long dumpTime) {
    long time = convert(dumpTime);
    return time + grain + slackAt(time);
  }

  /** The start of the period in which a change may truly have been on either side of a sample. */
  long doubtBefore(long sampleTime) {
    return startOfGrain(sampleTime - slackAt(sampleTime));
  }

  long doubtAfter(long sampleTime) {
    return startOfGrain(sampleTime + slackAt(sampleTime)) + grain;
  }

  private long startOfGrain(long time) {
    return grain == 0 ? time : time - Math.floorMod(time - offset, grain);
  }

  private long slackAt(long time) {
    return slack == 0 ? 0 : slack + Math.abs(time - anchor) / DRIFT_DIVISOR;
  }

  private static int idOf(JitDump.Clock clock) {
    return switch (clock) {
      case MONOTONIC -> Clock.MONOTONIC.id();
      case WALL -> Clock.REALTIME.id();
      case CYCLES, NONE -> DEFAULT_CLOCK;
    };
  }

  /** V8 and CPython stamp the header by another clock, and then the first record is the nearest. */
  private static long opened(JitDump dump) {
    long lead = dump.firstTime() - dump.header().time();
    boolean sameClock = lead >= 0 && lead < Math.min(dump.firstTime(), TimeUnit.DAYS.toNanos(1));
    return sameClock ? dump.header().time() : dump.firstTime();
  }
}

package dev.footfall.internal.flow.trace.perf;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TimeConversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the trace from a recording's records. */
public final class PerfTrace implements Consumer<PerfRecord> {

  private static final long AUX_TRUNCATED = 1;

  /** As many as Linux can have. Each is decoded with buffers of its own. */
  private static final int MOST_CPUS = 8192;

  private final Map<Long, AuxStream> streams = new TreeMap<>();
  private final Switches switches = new Switches();
  private @Nullable Bytes info;

  private PerfTrace() {}

  /** Whether a recording has AUX data, as one made with {@code -e intel_pt//} does. */
  public static boolean isIn(PerfData data) {
    return data.census().records().containsKey(RecordType.AUXTRACE);
  }

  /** Whether it has samples besides those by which perf follows threads for the trace. */
  public static boolean hasOtherSamples(PerfData data) {
    Event switches = SchedulerSamples.eventOf(data);
    return data.census().samples() > (switches == null ? 0 : data.census().samples(switches));
  }

  public static Trace read(PerfData data, CodeImage image, Diagnostics diagnostics) {
    PerfTrace found = new PerfTrace();
    data.forEachSideband(found);
    if (found.info == null || !isIn(data)) {
      throw new FootfallException(
          data.name() + ": holds no Intel PT trace; record one with perf record -e intel_pt//u");
    }
    TraceInfo info = new TraceInfo(found.info, data);
    boolean hasSwitches =
        info.hasSwitchRecords() || SchedulerSamples.read(data, found.switches, diagnostics);
    List<Trace.Stream> streams = new ArrayList<>();
    for (AuxStream stream : found.streams.values()) {
      List<Trace.Segment> segments = stream.segments(info.isSnapshot());
      if (!segments.isEmpty()) {
        streams.add(new Trace.Stream(stream.cpu, found.switches.schedule(stream), segments));
      }
    }
    if (info.isPerCpu()
        && (!info.timeBase().datesCode() || (info.usesSchedulerTracepoint() && !hasSwitches))) {
      diagnostics.warn(
          data.name()
              + ": its context switches cannot be placed in the trace, so code may be put down to"
              + " the wrong thread; record with --per-thread, or with TSC and --switch-events");
    }
    return new Trace(data.name(), streams, info.config(image), info.timeBase(), image);
  }

  @Override
  public void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.AUXTRACE_INFO -> {
        if (record.body().i32(0) == TimeConversion.INTEL_PT) {
          info = record.body();
        }
      }
      case RecordType.AUXTRACE -> {
        Bytes header = record.body();
        int tid = header.i32(28);
        if (header.i32(32) >= MOST_CPUS) {
          throw record.malformed("a trace is of CPU " + header.i32(32) + ", which cannot exist");
        }
        stream(header.i32(32), tid).add(header.u64(8), header.u64(16), tid, record.payload());
      }
      case RecordType.AUX -> {
        Bytes body = record.body();
        if ((body.u64(16) & AUX_TRUNCATED) != 0) {
          long end = body.u64(0) + body.u64(8);
          stream(record.cpu(), record.tid()).addLoss(end);
          stream(-1, record.tid()).addLoss(end);
        }
      }
      default -> switches.accept(record);
    }
  }

  private AuxStream stream(int cpu, int tid) {
    long key = cpu >= 0 ? cpu : 1L << Integer.SIZE | Integer.toUnsignedLong(tid);
    AuxStream stream = streams.get(key);
    if (stream == null) {
      stream = new AuxStream(Math.max(cpu, -1));
      streams.put(key, stream);
    }
    return stream;
  }
}

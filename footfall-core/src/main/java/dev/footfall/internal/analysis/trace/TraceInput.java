package dev.footfall.internal.analysis.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.jit.TracedJitCode;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.recording.ThreadNames;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.trace.FlowListener;
import dev.footfall.internal.flow.trace.GapLog;
import dev.footfall.internal.flow.trace.Schedule;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.flow.trace.TimeBase;
import dev.footfall.internal.flow.trace.Trace;
import dev.footfall.internal.flow.trace.TraceDecoder;
import dev.footfall.internal.flow.trace.perf.PerfTrace;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.pt.SyncPoints;
import dev.footfall.internal.pt.TraceBytes;
import dev.footfall.internal.pt.TraceConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An opened processor trace: raw packets, or those in a perf.data. */
public final class TraceInput {
  /** What the weights of a trace's profile count. */
  public static final String EVENT = "instructions";

  private static final String PMU = "intel_pt";

  private final Trace trace;
  private final @Nullable ThreadNames names;
  private final Diagnostics diagnostics;
  private final int threads;

  private TraceInput(
      Trace trace, @Nullable ThreadNames names, Diagnostics diagnostics, int threads) {
    this.trace = trace;
    this.names = names;
    this.diagnostics = diagnostics;
    this.threads = threads;
  }

  /** Whether to read a recording's trace: it has no samples, or the user asks for the trace. */
  public static boolean isChosen(Recording recording, SampleFilter filter) {
    if (!PerfTrace.isIn(recording.data())) {
      return false;
    }
    String event = filter.event();
    boolean sampled = PerfTrace.hasOtherSamples(recording.data());
    if (event == null && sampled) {
      recording
          .diagnostics()
          .note(recording.name() + ": also has a trace; --event " + PMU + " uses that");
    }
    return event == null ? !sampled : event.startsWith(PMU) || (event.equals(EVENT) && !sampled);
  }

  /** Whether an event's name can mean a trace. */
  public static boolean namesTrace(String event) {
    return event.startsWith(PMU) || event.equals(EVENT);
  }

  /** Opens a file, a pipe, a recording's directory, or {@code -} for standard input. */
  public static TraceInput open(RecordingReader reader, Path input, TraceOptions options) {
    return read(reader, Input.open(input, reader.diagnostics()), options);
  }

  /** As {@link #open}, for a caller that has the input's content. */
  public static TraceInput read(
      RecordingReader reader, Path input, Bytes content, TraceOptions options) {
    return read(reader, Input.of(input, content, reader.diagnostics()), options);
  }

  public static TraceInput read(RecordingReader reader, Input input, TraceOptions options) {
    if (input.kind().isRecording()) {
      return recorded(reader, reader.read(input, givenCode(reader, options)), options);
    }
    // The first packet of a raw trace may lie further in than recognition looks.
    if (input.kind() != InputKind.RAW_TRACE && input.kind() != InputKind.OTHER) {
      throw input.isNot("a perf.data recording, or an Intel PT trace with a PSB packet");
    }
    return raw(reader, input.content(), options);
  }

  public static TraceInput of(Recording recording, int threads) {
    Trace trace = PerfTrace.read(recording.data(), recording.image(), recording.diagnostics());
    return new TraceInput(trace, recording.threadNames(), recording.diagnostics(), threads);
  }

  public Trace trace() {
    return trace;
  }

  public Diagnostics diagnostics() {
    return diagnostics;
  }

  /** Whether it is bare packets, which have one thread and no ids. */
  public boolean isRaw() {
    return names == null;
  }

  /** A thread under the name that it had at a time of the trace. */
  public ThreadLabel label(ThreadId thread, long time) {
    if (names == null) {
      List<Mapping> code = trace.image().mappings();
      String program = code.isEmpty() ? trace.name() : code.getFirst().object().path();
      return new ThreadLabel(thread.pid(), thread.tid(), Text.baseName(program));
    }
    return new ThreadLabel(thread.pid(), thread.tid(), names.at(thread.tid(), momentOf(time)));
  }

  /** Where a time of the trace lies on the code image's axis. */
  public long momentOf(long time) {
    return trace.timeBase().momentOf(time);
  }

  /** Tells {@code listener} the flow that passes the filter, and the user what was missing. */
  public GapLog decode(SampleFilter filter, FlowListener listener) {
    FlowListener filtered = TraceSelection.of(this, filter, listener);
    GapLog gaps = new TraceDecoder(onCpusOf(filter), threads).decode(filtered);
    gaps.report(trace.name(), diagnostics);
    return gaps;
  }

  private Trace onCpusOf(SampleFilter filter) {
    if (filter.cpus().isEmpty()) {
      return trace;
    }
    if (trace.streams().stream().allMatch(stream -> stream.cpu() < 0)) {
      throw SampleTrait.CPU.missingFrom(trace.name());
    }
    List<Trace.Stream> chosen =
        trace.streams().stream().filter(stream -> filter.acceptsCpu(stream.cpu())).toList();
    return new Trace(trace.name(), chosen, trace.config(), trace.timeBase(), trace.image());
  }

  private static BiConsumer<CodeImageBuilder, PerfData> givenCode(
      RecordingReader reader, TraceOptions options) {
    return new GivenCode(options.code(), reader.locator())::addOver;
  }

  private static TraceInput recorded(
      RecordingReader reader, Recording recording, TraceOptions options) {
    Trace trace = PerfTrace.read(recording.data(), recording.image(), reader.diagnostics());
    return new TraceInput(
        trace.with(options.applyTo(trace.config()), trace.image()),
        recording.threadNames(),
        reader.diagnostics(),
        reader.options().threads());
  }

  private static TraceInput raw(RecordingReader reader, Bytes content, TraceOptions options) {
    TraceBytes data = new TraceBytes(List.of(content));
    long start = new SyncPoints(data).atOrAfter(0);
    if (start == SyncPoints.NONE) {
      throw new FootfallException(
          content.name() + ": is no perf.data, and no Intel PT trace either: it has no PSB packet");
    }
    if (start > 0) {
      reader
          .diagnostics()
          .note(
              content.name()
                  + ": skipped "
                  + Text.count(start, "byte")
                  + " before the first PSB packet");
    }
    Trace.Stream stream =
        new Trace.Stream(
            -1, Schedule.of(ThreadId.SOLE), List.of(new Trace.Segment(data, 0, false)));
    TraceConfig config = options.applyTo(TraceConfig.UNKNOWN);
    CodeImageBuilder image = new CodeImageBuilder();
    CodeImage empty = image.build();
    Trace trace = new Trace(content.name(), List.of(stream), config, TimeBase.TICKS, empty);
    new GivenCode(options.codeOfRawTrace(), reader.locator()).addTo(image, ThreadId.SOLE.pid());
    for (Path dump : reader.options().jit().files()) {
      TracedJitCode.addTo(image, dump, trace, reader.diagnostics());
    }
    return new TraceInput(
        trace.with(config, image.build()), null, reader.diagnostics(), reader.options().threads());
  }
}

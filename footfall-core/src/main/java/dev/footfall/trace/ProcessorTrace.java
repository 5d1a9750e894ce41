package dev.footfall.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.trace.FlowLister;
import dev.footfall.internal.analysis.trace.PacketWalk;
import dev.footfall.internal.analysis.trace.TimelineBuilder;
import dev.footfall.internal.analysis.trace.TraceCounts;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TraceSummarizer;
import dev.footfall.internal.bytes.OutputFile;
import dev.footfall.internal.export.pgo.CountsWriter;
import dev.footfall.internal.export.trace.PerfettoWriter;
import dev.footfall.internal.export.trace.TraceListingWriter;
import dev.footfall.internal.export.trace.TraceSummaryWriter;
import dev.footfall.internal.facade.CallContext;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.trace.TraceSummary;
import dev.footfall.internal.output.FileKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An opened trace, which is decoded for each format that it is written in. Not thread-safe.
 *
 * {@snippet :
 * ProcessorTrace trace = new TraceReader().elf(Path.of("app")).open(Path.of("app.pt"));
 * System.out.println(trace.instructions() + " instructions");
 * trace.write(TraceFormat.PERFETTO, Path.of("calls.pftrace"));
 * }
 */
public final class ProcessorTrace {
  private final TraceInput input;
  private final RecordingReader reader;
  private final SampleFilter filter;
  private final TraceStyle style;
  private final CallContext context;
  private @Nullable TraceSummary summary;

  ProcessorTrace(
      TraceInput input,
      RecordingReader reader,
      SampleFilter filter,
      TraceStyle style,
      CallContext context) {
    this.input = input;
    this.reader = reader;
    this.filter = filter;
    this.style = style;
    this.context = context;
  }

  /** How many instructions ran. */
  public long instructions() {
    return summary().instructions();
  }

  /** How many branches were taken, calls and returns included. */
  public long branches() {
    return summary().branches();
  }

  /** How many calls were made. */
  public long calls() {
    return summary().calls();
  }

  /** How many stretches could not be decoded. */
  public long gaps() {
    return summary().errors();
  }

  /** What was lost, damaged or guessed so far, one line each. */
  public List<String> warnings() {
    return context.warnings();
  }

  /**
   * Writes a file, which appears whole or not at all.
   *
   * @throws FootfallException if it cannot be written, or would replace an input
   */
  public void write(TraceFormat format, Path file) {
    context.write(file, FileKind.REPORT, content(format));
  }

  /** Writes to a stream, and leaves it open. */
  public void write(TraceFormat format, OutputStream out) throws IOException {
    context.write(out, content(format));
  }

  private TraceSummary summary() {
    if (summary == null) {
      summary = context.read(() -> TraceSummarizer.summarize(input, filter));
    }
    return summary;
  }

  private OutputFile.Content content(TraceFormat format) {
    return switch (format) {
      case SUMMARY -> {
        TraceSummary totals = summary();
        yield style.json()
            ? out -> TraceSummaryWriter.json(totals, out)
            : out -> TraceSummaryWriter.text(totals, out);
      }
      case COUNTS -> {
        BranchCounts counts = context.read(this::counts);
        yield out -> CountsWriter.write(counts, out);
      }
      case PERFETTO -> this::writeTimeline;
      case PACKETS, INSTRUCTIONS, BLOCKS -> out -> writeListing(format, out);
    };
  }

  private BranchCounts counts() {
    Path binary = style.binary();
    if (binary == null) {
      return TraceCounts.count(input, filter).ofOnlyBinary();
    }
    ProfiledBinary target = new ProfiledBinary(reader.locator().open(binary, null));
    BranchCounts counts = TraceCounts.of(target.binary(), target::is, input, filter);
    if (counts.isEmpty()) {
      throw new FootfallException(
          input.trace().name() + ": none of its decoded flow lies in " + binary);
    }
    return counts;
  }

  private void writeTimeline(OutputStream out) {
    PerfettoWriter writer = new PerfettoWriter(out);
    TimelineBuilder.build(input, filter, style.demangle(), writer);
    writer.flush();
  }

  private void writeListing(TraceFormat format, OutputStream out) {
    TraceListingWriter writer = new TraceListingWriter(out);
    if (format == TraceFormat.PACKETS) {
      PacketWalk.list(input.trace(), style.timestamps(), writer, context.diagnostics());
    } else {
      boolean blocks = format == TraceFormat.BLOCKS;
      FlowLister.Options options =
          new FlowLister.Options(
              blocks,
              style.names(),
              style.demangle(),
              blocks ? null : style.syntax(),
              style.timestamps());
      FlowLister.list(input, filter, options, writer);
    }
    writer.flush();
  }
}

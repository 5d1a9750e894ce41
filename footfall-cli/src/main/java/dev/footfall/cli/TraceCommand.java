package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.pgo.Target;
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
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.trace.TraceSummary;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trace",
    description =
        "Decode an Intel PT trace: every instruction, exact counts, or a timeline of calls.",
    footer = {
      "  footfall trace perf.data -o calls.pftrace",
      "  footfall trace app.pt --elf app --format instructions --names --disassemble",
      "  footfall trace perf.data --format counts --binary app"
    })
final class TraceCommand extends Subcommand {
  enum Format {
    SUMMARY,
    PACKETS,
    INSTRUCTIONS,
    BLOCKS,
    COUNTS,
    PERFETTO
  }

  private static final List<String> TIMELINE_EXTENSIONS =
      List.of(".pftrace", ".perfetto-trace", ".perfetto");

  @Mixin InputFlags input = new InputFlags();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "summary, packets, instructions, blocks, counts or perfetto (default: perfetto if -o ends in .pftrace, else summary).")
  @Nullable Format format;

  @Option(names = "--json", description = "Write the summary as JSON.")
  boolean json;

  @Mixin OutputFlag output = new OutputFlag();

  @Option(
      names = "--binary",
      paramLabel = "FILE",
      description = "The binary whose counts to write.")
  @Nullable Path binary;

  @Option(names = "--names", description = "Name each instruction or block.")
  boolean names;

  @Option(names = "--disassemble", description = "Spell out each instruction.")
  boolean disassemble;

  @Mixin SyntaxFlag syntax = new SyntaxFlag();

  @Option(names = "--timestamps", description = "Show the time in listings, whenever it changes.")
  boolean timestamps;

  @Option(names = "--no-demangle", description = "Show names as the code has them.")
  boolean noDemangle;

  @Mixin TraceFlags traces = new TraceFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    Format chosen = chooseFormat();
    if (chosen == Format.PERFETTO && isStandardOutput(output.file) && console.isOutputTerminal()) {
      throw new UsageException("perfetto is a binary format; give -o FILE");
    }
    SampleFilter filter = filters.filter();
    if (filter.event() != null && !TraceInput.namesTrace(filter.event())) {
      throw new UsageException("--event: trace reads only intel_pt; report reads samples");
    }
    Path file = input.file();
    RecordingReader reader = sources.reader(diagnostics);
    TraceInput trace = TraceInput.open(reader, file, traces.options().orElse(binary));
    OutputFile.Content content =
        switch (chosen) {
          case SUMMARY -> summary(TraceSummarizer.summarize(trace, filter));
          case COUNTS -> counts(reader, trace, filter);
          case PERFETTO -> out -> writeTimeline(trace, filter, out);
          case PACKETS, INSTRUCTIONS, BLOCKS -> out -> writeListing(trace, filter, chosen, out);
        };
    writeResult(console, output.file, content);
    return Main.DONE;
  }

  private Format chooseFormat() {
    Format chosen = output.format(format, TraceCommand::formatFor, Format.SUMMARY);
    if (json && chosen != Format.SUMMARY) {
      throw new UsageException("--json is for --format summary");
    }
    if (disassemble && chosen != Format.INSTRUCTIONS) {
      throw new UsageException("--disassemble is for --format instructions");
    }
    boolean listsFlow = chosen == Format.INSTRUCTIONS || chosen == Format.BLOCKS;
    warnUnless(listsFlow, "without --format instructions or blocks", "--names");
    warnUnless(
        listsFlow || chosen == Format.PACKETS,
        "without --format packets, instructions or blocks",
        "--timestamps");
    warnUnless(disassemble, "without --disassemble", "--syntax");
    warnUnless(
        chosen != Format.PACKETS, "with --format packets", "--pid", "--tid", "--comm", "--time");
    return chosen;
  }

  private static Format formatFor(Path file) {
    for (String extension : TIMELINE_EXTENSIONS) {
      if (file.toString().endsWith(extension)) {
        return Format.PERFETTO;
      }
    }
    return Format.SUMMARY;
  }

  private OutputFile.Content summary(TraceSummary summary) {
    return json
        ? out -> TraceSummaryWriter.json(summary, out)
        : out -> TraceSummaryWriter.text(summary, out);
  }

  private OutputFile.Content counts(RecordingReader reader, TraceInput trace, SampleFilter filter) {
    Target target = binary == null ? null : new Target(reader.locator().open(binary, null));
    BranchCounts counts =
        target == null
            ? TraceCounts.count(trace, filter).ofOnlyBinary()
            : TraceCounts.of(target.binary(), target::is, trace, filter);
    if (target != null && counts.isEmpty()) {
      throw new FootfallException(
          trace.trace().name() + ": none of its decoded flow lies in " + binary);
    }
    return out -> CountsWriter.write(counts, out);
  }

  private void writeTimeline(TraceInput trace, SampleFilter filter, OutputStream out) {
    PerfettoWriter writer = new PerfettoWriter(out);
    TimelineBuilder.build(trace, filter, !noDemangle, writer);
    writer.flush();
  }

  private void writeListing(
      TraceInput trace, SampleFilter filter, Format chosen, OutputStream out) {
    TraceListingWriter writer = new TraceListingWriter(out);
    if (chosen == Format.PACKETS) {
      PacketWalk.list(trace.trace(), timestamps, writer, diagnostics);
    } else {
      FlowLister.Options options =
          new FlowLister.Options(
              chosen == Format.BLOCKS,
              names,
              !noDemangle,
              disassemble ? syntax.chosen : null,
              timestamps);
      FlowLister.list(trace, filter, options, writer);
    }
    writer.flush();
  }
}

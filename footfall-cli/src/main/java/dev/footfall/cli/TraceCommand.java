package dev.footfall.cli;

import dev.footfall.trace.ProcessorTrace;
import dev.footfall.trace.TraceFormat;
import dev.footfall.trace.TraceReader;
import java.nio.file.Path;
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

  @Mixin InputFlags input = new InputFlags();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "summary, packets, instructions, blocks, counts or perfetto (default: perfetto if -o ends in .pftrace, else summary).")
  @Nullable TraceFormat format;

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
  @Mixin CommonFilterFlags filters = new CommonFilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    TraceFormat chosen = chooseFormat();
    if (chosen == TraceFormat.PERFETTO
        && isStandardOutput(output.file)
        && console.isOutputTerminal()) {
      throw new UsageException("perfetto is a binary format; give -o FILE");
    }
    if (filters.event != null && !TraceReader.isTraceEvent(filters.event)) {
      throw new UsageException("--event: trace reads only intel_pt; report reads samples");
    }
    TraceReader reader = filters.applyTo(new TraceReader()::select);
    Path file = input.file();
    reader
        .sources(sources.places())
        .threads(sources.threads.count())
        .json(json)
        .names(names)
        .timestamps(timestamps)
        .demangle(!noDemangle);
    traces.applyTo(reader);
    if (binary != null) {
      reader.binary(binary);
    }
    if (disassemble) {
      reader.disassemble(syntax.chosen);
    }
    ProcessorTrace trace = reader.open(file);
    writeResult(console, output.file, chosen, trace::write, trace::write);
    return Main.DONE;
  }

  private TraceFormat chooseFormat() {
    TraceFormat chosen = output.format(format, TraceFormat::forFile, TraceFormat.SUMMARY);
    if (json && chosen != TraceFormat.SUMMARY) {
      throw new UsageException("--json is for --format summary");
    }
    if (disassemble && chosen != TraceFormat.INSTRUCTIONS) {
      throw new UsageException("--disassemble is for --format instructions");
    }
    boolean listsFlow = chosen == TraceFormat.INSTRUCTIONS || chosen == TraceFormat.BLOCKS;
    warnUnless(listsFlow, "without --format instructions or blocks", "--names");
    warnUnless(
        listsFlow || chosen == TraceFormat.PACKETS,
        "without --format packets, instructions or blocks",
        "--timestamps");
    warnUnless(disassemble, "without --disassemble", "--syntax");
    warnUnless(
        chosen != TraceFormat.PACKETS,
        "with --format packets",
        "--pid",
        "--tid",
        "--comm",
        "--time");
    return chosen;
  }
}

package dev.footfall.cli;

import dev.footfall.trace.ProcessorTrace;
import dev.footfall.trace.TraceFormat;
import dev.footfall.trace.TraceReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

final class TraceCommand extends Subcommand {

  private final InputFlags input = include(new InputFlags());

  private final Flag<@Nullable TraceFormat> format =
      option("--format")
          .label("FORMAT")
          .help(
              "summary, packets, instructions, blocks, counts or perfetto (default: perfetto if -o ends in .pftrace, else summary).")
          .value(TraceFormat.class);

  private final Flag<Boolean> json = option("--json").help("Write the summary as JSON.").asSwitch();

  private final OutputFlag output = include(new OutputFlag());

  private final Flag<@Nullable Path> binary =
      option("--binary").label("FILE").help("The binary whose counts to write.").value(Path.class);

  private final Flag<Boolean> names =
      option("--names").help("Name each instruction or block.").asSwitch();

  private final Flag<Boolean> disassemble =
      option("--disassemble").help("Spell out each instruction.").asSwitch();

  private final SyntaxFlag syntax = include(new SyntaxFlag());

  private final Flag<Boolean> timestamps =
      option("--timestamps").help("Show the time in listings, whenever it changes.").asSwitch();

  private final Flag<Boolean> noDemangle =
      option("--no-demangle").help("Show names as the code has them.").asSwitch();

  private final TraceFlags traces = include(new TraceFlags());
  private final CommonFilterFlags filters = include(new CommonFilterFlags());
  private final NamingFlags sources = include(new NamingFlags());

  TraceCommand() {
    super(
        "trace",
        "Decode an Intel PT trace: every instruction, exact counts, or a timeline of calls.");
    examples(
        "  footfall trace perf.data -o calls.pftrace",
        "  footfall trace app.pt --elf app --format instructions --names --disassemble",
        "  footfall trace perf.data --format counts --binary app");
  }

  @Override
  int run(Console console) {
    TraceFormat chosen = chooseFormat();
    if (chosen == TraceFormat.PERFETTO
        && isStandardOutput(output.file.get())
        && console.isOutputTerminal()) {
      throw new UsageException("perfetto is a binary format; give -o FILE");
    }
    if (filters.event.get() != null && !TraceReader.isTraceEvent(filters.event.get())) {
      throw new UsageException("--event: trace reads only intel_pt; report reads samples");
    }
    TraceReader reader = filters.applyTo(new TraceReader()::select);
    Path file = input.file();
    reader
        .sources(sources.places())
        .threads(sources.threads.count())
        .json(json.get())
        .names(names.get())
        .timestamps(timestamps.get())
        .demangle(!noDemangle.get());
    traces.applyTo(reader);
    if (binary.get() != null) {
      reader.binary(binary.get());
    }
    if (disassemble.get()) {
      reader.disassemble(syntax.chosen.get());
    }
    ProcessorTrace trace = reader.open(file);
    writeResult(console, output.file.get(), chosen, trace::write, trace::write);
    return Main.DONE;
  }

  private TraceFormat chooseFormat() {
    TraceFormat chosen = output.format(format.get(), TraceFormat::forFile, TraceFormat.SUMMARY);
    if (json.get() && chosen != TraceFormat.SUMMARY) {
      throw new UsageException("--json is for --format summary");
    }
    if (disassemble.get() && chosen != TraceFormat.INSTRUCTIONS) {
      throw new UsageException("--disassemble is for --format instructions");
    }
    boolean listsFlow = chosen == TraceFormat.INSTRUCTIONS || chosen == TraceFormat.BLOCKS;
    warnUnless(listsFlow, "without --format instructions or blocks", "--names");
    warnUnless(
        listsFlow || chosen == TraceFormat.PACKETS,
        "without --format packets, instructions or blocks",
        "--timestamps");
    warnUnless(disassemble.get(), "without --disassemble", "--syntax");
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

package dev.footfall.cli;

import dev.footfall.recordings.SampleListing;
import dev.footfall.recordings.SampleReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "script",
    description = "Print every sample, as perf script does.",
    footer = {
      "  footfall script perf.data | stackcollapse-perf.pl",
      "  footfall script -F comm,tid,time,ip,sym --ns -G",
      "  footfall script -F +srcline --inline --comm server",
      "  footfall script --show-mmap-events -F ip,brstack -o branches.txt"
    })
final class ScriptCommand extends Subcommand {
  @Mixin InputFlags input = new InputFlags();

  @Option(
      names = {"-f", "--force"},
      hidden = true)
  boolean acceptedForPerfsSake;

  @Option(
      names = {"-F", "--fields"},
      split = ",",
      paramLabel = "FIELD",
      description =
          "comm, pid, tid, cpu, time, period, event, trace, addr, weight, ip, sym, symoff, dso,"
              + " srcline, brstack, brstacksym. +FIELD and -FIELD amend the usual ones.")
  List<String> fields = new ArrayList<>();

  @Mixin OutputFlag output = new OutputFlag();

  @Option(names = "--ns", description = "Show times in nanoseconds.")
  boolean nanoseconds;

  @Option(
      names = {"-G", "--hide-call-graph"},
      description = "Show no call chains.")
  boolean hideChains;

  @Option(names = "--max-stack", paramLabel = "N", description = "Show N frames of a chain.")
  int maxStack = Integer.MAX_VALUE;

  @Option(names = "--inline", description = "Show inlined frames in frame-pointer chains too.")
  boolean inline;

  @Option(names = "--run-time-addresses", description = "Show addresses in chains, not offsets.")
  boolean runTimeAddresses;

  @Option(names = "--header", description = "Begin with the machine, command and events.")
  boolean header;

  @Option(names = "--header-only", description = "Print the header and nothing else.")
  boolean headerOnly;

  @Option(names = "--show-mmap-events", description = "Also print mappings.")
  boolean mappings;

  @Option(names = "--show-task-events", description = "Also print forks, exits and renamings.")
  boolean tasks;

  @Mixin FunctionFlags functions = new FunctionFlags();
  @Mixin FilterFlags filters = new FilterFlags();
  @Mixin NamingFlags sources = new NamingFlags();

  @Override
  int run(Console console) {
    Path recording = input.file();
    SampleListing samples = reader().read(recording);
    if (headerOnly) {
      writeResult(console, output.file, samples::writeHeader, samples::writeHeader);
    } else {
      writeResult(console, output.file, samples::write, samples::write);
    }
    return Main.DONE;
  }

  private SampleReader reader() {
    if (maxStack < 0) {
      throw new UsageException("--max-stack cannot be negative");
    }
    SampleReader reader = filters.applyTo(new SampleReader()::select);
    functions.focus().ifPresent(reader::focus);
    functions.ignore().ifPresent(reader::ignore);
    return UsageException.about("-F", () -> reader.fields(fields))
        .inline(!functions.noInline)
        .demangle(!functions.noDemangle)
        .inlineEverywhere(inline)
        .callGraph(!hideChains)
        .maxStack(maxStack)
        .nanoseconds(nanoseconds)
        .runTimeAddresses(runTimeAddresses)
        .header(header)
        .mmapEvents(mappings)
        .taskEvents(tasks)
        .sources(sources.places())
        .threads(sources.threads.count());
  }
}

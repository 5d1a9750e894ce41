package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.script.FieldChoice;
import dev.footfall.internal.analysis.script.SampleLister;
import dev.footfall.internal.analysis.script.ScriptOptions;
import dev.footfall.internal.analysis.script.ScriptOptions.Extra;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.export.script.ScriptWriter;
import dev.footfall.profiles.SampleWeight;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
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
    ScriptOptions options = options();
    SampleLister lister = new SampleLister(sources.reader(diagnostics).open(recording), options);
    ScriptWriter.Style style = new ScriptWriter.Style(nanoseconds, runTimeAddresses);
    writeResult(
        console,
        output.file,
        out -> {
          ScriptWriter writer = new ScriptWriter(lister.events(), style, out);
          if (header || headerOnly) {
            lister.listHeader(writer);
          }
          if (!headerOnly) {
            lister.listRecords(writer);
          }
          writer.finish();
        });
    return Main.DONE;
  }

  private ScriptOptions options() {
    if (maxStack < 0) {
      throw new UsageException("--max-stack cannot be negative");
    }
    Set<Extra> extras = EnumSet.noneOf(Extra.class);
    include(extras, Extra.CALL_CHAINS, !hideChains);
    include(extras, Extra.ALL_INLINED_FRAMES, inline);
    include(extras, Extra.MAPPINGS, mappings);
    include(extras, Extra.TASKS, tasks);
    StackOptions stacks = functions.options(filters.filter(), SampleWeight.PERIOD);
    try {
      return new ScriptOptions(FieldChoice.parse(fields), stacks, maxStack, extras);
    } catch (FootfallException e) {
      throw new UsageException("-F: " + e.getMessage());
    }
  }

  private static void include(Set<Extra> extras, Extra extra, boolean wanted) {
    if (wanted) {
      extras.add(extra);
    }
  }
}

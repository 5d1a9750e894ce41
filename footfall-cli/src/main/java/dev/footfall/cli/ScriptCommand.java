package dev.footfall.cli;

import dev.footfall.recordings.SampleListing;
import dev.footfall.recordings.SampleReader;
import java.nio.file.Path;
import java.util.List;

final class ScriptCommand extends Subcommand {
  private final InputFlags input = include(new InputFlags());

  private final List<String> fields =
      option("-F", "--fields")
          .label("FIELD")
          .splitAtCommas()
          .help(
              "comm, pid, tid, cpu, time, period, event, trace, addr, weight, ip, sym, symoff, dso,"
                  + " srcline, brstack, brstacksym. +FIELD and -FIELD amend the usual ones.")
          .list(String.class);

  private final OutputFlag output = include(new OutputFlag());

  private final Flag<Boolean> nanoseconds =
      option("--ns").help("Show times in nanoseconds.").asSwitch();

  private final Flag<Boolean> hideChains =
      option("-G", "--hide-call-graph").help("Show no call chains.").asSwitch();

  private final Flag<Integer> maxStack =
      option("--max-stack")
          .label("N")
          .help("Show N frames of a chain.")
          .value(Integer.class, Integer.MAX_VALUE);

  private final Flag<Boolean> inline =
      option("--inline").help("Show inlined frames in frame-pointer chains too.").asSwitch();

  private final Flag<Boolean> runTimeAddresses =
      option("--run-time-addresses").help("Show addresses in chains, not offsets.").asSwitch();

  private final Flag<Boolean> header =
      option("--header").help("Begin with the machine, command and events.").asSwitch();

  private final Flag<Boolean> headerOnly =
      option("--header-only").help("Print the header and nothing else.").asSwitch();

  private final Flag<Boolean> mappings =
      option("--show-mmap-events").help("Also print mappings.").asSwitch();

  private final Flag<Boolean> tasks =
      option("--show-task-events").help("Also print forks, exits and renamings.").asSwitch();

  private final FunctionFlags functions = include(new FunctionFlags());
  private final FilterFlags filters = include(new FilterFlags());
  private final NamingFlags sources = include(new NamingFlags());

  ScriptCommand() {
    super("script", "Print every sample, as perf script does.");
    examples(
        "  footfall script perf.data | stackcollapse-perf.pl",
        "  footfall script -F comm,tid,time,ip,sym --ns -G",
        "  footfall script -F +srcline --inline --comm server",
        "  footfall script --show-mmap-events -F ip,brstack -o branches.txt");
    option("-f", "--force").asSwitch(); // accepted because perf has it
  }

  @Override
  int run(Console console) {
    Path recording = input.file();
    SampleListing samples = reader().read(recording);
    if (headerOnly.get()) {
      writeResult(console, output.file.get(), samples::writeHeader, samples::writeHeader);
    } else {
      writeResult(console, output.file.get(), samples::write, samples::write);
    }
    return Main.DONE;
  }

  private SampleReader reader() {
    if (maxStack.get() < 0) {
      throw new UsageException("--max-stack cannot be negative");
    }
    SampleReader reader = filters.applyTo(new SampleReader()::select);
    functions.focus().ifPresent(reader::focus);
    functions.ignore().ifPresent(reader::ignore);
    return UsageException.about("-F", () -> reader.fields(fields))
        .inline(!functions.noInline.get())
        .demangle(!functions.noDemangle.get())
        .inlineEverywhere(inline.get())
        .callGraph(!hideChains.get())
        .maxStack(maxStack.get())
        .nanoseconds(nanoseconds.get())
        .runTimeAddresses(runTimeAddresses.get())
        .header(header.get())
        .mmapEvents(mappings.get())
        .taskEvents(tasks.get())
        .sources(sources.places())
        .threads(sources.threads.count());
  }
}

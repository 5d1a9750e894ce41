package dev.footfall.cli;

import dev.footfall.Printable;
import dev.footfall.probes.KeptProbes;
import dev.footfall.probes.ProbeHit;
import dev.footfall.probes.ProbeResolver;
import dev.footfall.probes.ProbeResult;
import dev.footfall.probes.ProbeSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

final class ProbeCommand extends Subcommand {
  private final List<String> words = operands(String.class, "WORD");

  private final TargetFlags target = include(new TargetFlags());

  private final Flag<Boolean> latency =
      option("--latency").help("Time each function from its entry to its return.").asSwitch();

  private final Flag<Boolean> trace =
      option("--trace").help("Print every hit as it comes.").asSwitch();

  private final Flag<@Nullable Path> output =
      option("-o", "--output")
          .label("FILE")
          .help("Keep the hits, with arguments and stacks, as a perf.data.")
          .value(Path.class);

  private final Flag<String> callGraph =
      option("--call-graph")
          .label("METHOD")
          .help("How -o finds callers: auto (default), fp, dwarf[,BYTES] or none.")
          .value(String.class, "auto");

  private final Flag<Boolean> kernelReturns =
      option("--kernel-returns")
          .help(
              "Always use the kernel's return probes, which rewrite the stack and break exceptions.")
          .asSwitch();

  private final Flag<Boolean> print =
      option("--print").help("Print the lines for uprobe_events, and change nothing.").asSwitch();

  private final Flag<Boolean> keep =
      option("--keep")
          .help("Leave the probes defined, for perf record -e footfall:NAME.")
          .asSwitch();

  private final Flag<Boolean> list = option("--list").help("List footfall's probes.").asSwitch();

  private final List<String> remove =
      option("--remove")
          .label("NAME")
          .help("Remove kept probes by name or glob.")
          .list(String.class);

  private final SymbolFlags symbols = include(new SymbolFlags());

  ProbeCommand() {
    super(
        "probe",
        "Count, time and trace functions, lines and USDT probes with uprobes.",
        "",
        "A SPEC is a place, then any arguments, in one word. The place is a function (plain, demangled,",
        "NAME@VERSION, a glob or NAME+OFFSET), FILE:LINE, PROVIDER:NAME, an address, or",
        "AllocationProbePoint in a Dart snapshot. FUNCTION%%return probes its returns. An argument is",
        "[NAME=]VALUE[:TYPE], such as n, p->b, %%di, $arg1, $retval or +8(%%di):u32.",
        "");
    synopsis("footfall probe BINARY [NAME=]SPEC... [OPTIONS] [-p PID | -- COMMAND...]");
    examples(
        "  footfall probe ./app parse 'lookup key table->size' app.c:120 -- ./app input.txt",
        "  footfall probe ./server 'ns::Handler::run' --latency -p 1234",
        "  footfall probe app.aot AllocationProbePoint -o alloc.data -- dartaotruntime app.aot",
        "  footfall probe libssl.so.3 'SSL_*' --print");
  }

  @Override
  int run(Console console) {
    List<String> command = Objects.requireNonNullElse(wordsAfterDashes(), List.of());
    List<String> own = words.subList(0, words.size() - command.size());
    if (list.get() || !remove.isEmpty()) {
      return manage(console);
    }
    if (own.size() < 2) {
      throw new UsageException("give a binary and at least one spec");
    }
    if (print.get() && keep.get()) {
      throw new UsageException("--print changes nothing, so it cannot go with --keep");
    }
    warnUnless(
        !print.get(),
        "with --print",
        "--pid",
        "--duration",
        "--mmap-pages",
        "--trace",
        "--call-graph");
    warnUnless(print.get() || output.get() != null, "without -o", "--call-graph");
    if (print.get()) {
      ProbeSet probes = resolve(resolver(own), own);
      writeResult(console, output.get(), probes::writeDefinitions, probes::writeDefinitions);
    } else if (keep.get() && command.isEmpty() && target.pids.isEmpty() && output.get() == null) {
      resolve(resolver(own), own).define().forEach(event -> console.print(event + "\n"));
    } else {
      return trace(own, command, console);
    }
    return Main.DONE;
  }

  private ProbeResolver resolver(List<String> own) {
    // Printed definitions, like kept ones, are for other tools.
    return new ProbeResolver(Path.of(own.getFirst()))
        .latency(latency.get())
        .kernelReturns(kernelReturns.get())
        .keep(keep.get() || print.get());
  }

  private ProbeSet resolve(ProbeResolver resolver, List<String> own) {
    return resolver.sources(symbols.places()).resolve(own.subList(1, own.size()));
  }

  private int manage(Console console) {
    if (!words.isEmpty()) {
      throw new UsageException("--list and --remove take no binary, spec or command");
    }
    try (KeptProbes kept = KeptProbes.open()) {
      remove.forEach(kept::remove);
      for (String line : list.get() ? kept.list() : List.<String>of()) {
        console.print(Printable.of(line) + "\n");
      }
    }
    return Main.DONE;
  }

  private int trace(List<String> own, List<String> command, Console console) {
    if (output.get() != null && isStandardOutput(output.get())) {
      throw new UsageException("-o: a recording must go to a file");
    }
    target.check(command);
    ProbeResolver resolver = resolver(own);
    target.applyTo(resolver::duration, resolver::mmapPages);
    UsageException.about("--call-graph", () -> resolver.callGraph(callGraph.get()));
    ProbeResult result =
        runOnTarget(
            resolve(output.get() == null ? resolver : resolver.recordTo(output.get()), own),
            command,
            console);
    console.write(result::write);
    if (output.get() != null && !isQuiet()) {
      console.status("wrote " + result + " to " + output.get());
    }
    return result.exitStatus().orElse(Main.DONE);
  }

  private ProbeResult runOnTarget(ProbeSet probes, List<String> command, Console console) {
    if (!trace.get()) {
      return target.pids.isEmpty() ? probes.run(command) : probes.run(target.processes());
    }
    Predicate<List<ProbeHit>> printer = hits -> print(hits, console);
    return target.pids.isEmpty()
        ? probes.run(command, printer)
        : probes.run(target.processes(), printer);
  }

  /** Returns whether anyone is still reading. */
  private static boolean print(List<ProbeHit> hits, Console console) {
    StringBuilder lines = new StringBuilder();
    hits.forEach(hit -> lines.append(hit.toText()).append('\n'));
    try {
      console.print(lines.toString());
      return true;
    } catch (Console.ClosedPipe e) {
      return false;
    }
  }
}

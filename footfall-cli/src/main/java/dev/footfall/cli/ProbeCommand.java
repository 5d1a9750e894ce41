package dev.footfall.cli;

import dev.footfall.Printable;
import dev.footfall.probes.KeptProbes;
import dev.footfall.probes.ProbeHit;
import dev.footfall.probes.ProbeResolver;
import dev.footfall.probes.ProbeResult;
import dev.footfall.probes.ProbeSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "probe",
    customSynopsis = "footfall probe BINARY [NAME=]SPEC... [OPTIONS] [-p PID | -- COMMAND...]",
    description = {
      "Count, time and trace functions, lines and USDT probes with uprobes.",
      "",
      "A SPEC is a place, then any arguments, in one word. The place is a function (plain, demangled,",
      "NAME@VERSION, a glob or NAME+OFFSET), FILE:LINE, PROVIDER:NAME, an address, or",
      "AllocationProbePoint in a Dart snapshot. FUNCTION%%return probes its returns. An argument is",
      "[NAME=]VALUE[:TYPE], such as n, p->b, %%di, $arg1, $retval or +8(%%di):u32.",
      ""
    },
    footer = {
      "  footfall probe ./app parse 'lookup key table->size' app.c:120 -- ./app input.txt",
      "  footfall probe ./server 'ns::Handler::run' --latency -p 1234",
      "  footfall probe app.aot AllocationProbePoint -o alloc.data -- dartaotruntime app.aot",
      "  footfall probe libssl.so.3 'SSL_*' --print"
    })
final class ProbeCommand extends Subcommand {
  @Spec @Nullable CommandSpec spec;

  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  @Mixin TargetFlags target = new TargetFlags();

  @Option(names = "--latency", description = "Time each function from its entry to its return.")
  boolean latency;

  @Option(names = "--trace", description = "Print every hit as it comes.")
  boolean trace;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Keep the hits, with arguments and stacks, as a perf.data.")
  @Nullable Path output;

  @Option(
      names = "--call-graph",
      paramLabel = "METHOD",
      description = "How -o finds callers: auto (default), fp, dwarf[,BYTES] or none.")
  String callGraph = "auto";

  @Option(
      names = "--kernel-returns",
      description = "Use the kernel's return probes, which rewrite the stack and break exceptions.")
  boolean kernelReturns;

  @Option(names = "--print", description = "Print the lines for uprobe_events, and change nothing.")
  boolean print;

  @Option(
      names = "--keep",
      description = "Leave the probes defined, for perf record -e footfall:NAME.")
  boolean keep;

  @Option(names = "--list", description = "List footfall's probes.")
  boolean list;

  @Option(
      names = "--remove",
      paramLabel = "NAME",
      description = "Remove kept probes by name or glob.")
  List<String> remove = new ArrayList<>();

  @Mixin SymbolFlags symbols = new SymbolFlags();

  @Override
  int run(Console console) {
    List<String> command = command();
    List<String> own = words.subList(0, words.size() - command.size());
    if (list || !remove.isEmpty()) {
      return manage(console);
    }
    if (own.size() < 2) {
      throw new UsageException("give a binary and at least one spec");
    }
    if (print && keep) {
      throw new UsageException("--print changes nothing, so it cannot go with --keep");
    }
    warnUnless(
        !print, "with --print", "--pid", "--duration", "--mmap-pages", "--trace", "--call-graph");
    warnUnless(print || output != null, "without -o", "--call-graph");
    if (print) {
      ProbeSet probes = resolve(resolver(own), own);
      writeResult(console, output, probes::writeDefinitions, probes::writeDefinitions);
    } else if (keep && command.isEmpty() && target.pids.isEmpty() && output == null) {
      resolve(resolver(own), own).define().forEach(event -> console.print(event + "\n"));
    } else {
      return trace(own, command, console);
    }
    return Main.DONE;
  }

  /** What follows {@code --}, which picocli does not tell from the specs. */
  private List<String> command() {
    List<String> all = Objects.requireNonNull(spec).commandLine().getParseResult().originalArgs();
    return all.contains("--") ? all.subList(all.indexOf("--") + 1, all.size()) : List.of();
  }

  private ProbeResolver resolver(List<String> own) {
    // Printed definitions, like kept ones, are for other tools.
    return new ProbeResolver(Path.of(own.getFirst()))
        .latency(latency)
        .kernelReturns(kernelReturns)
        .keep(keep || print);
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
      for (String line : list ? kept.list() : List.<String>of()) {
        console.print(Printable.of(line) + "\n");
      }
    }
    return Main.DONE;
  }

  private int trace(List<String> own, List<String> command, Console console) {
    if (output != null && isStandardOutput(output)) {
      throw new UsageException("-o: a recording must go to a file");
    }
    target.check(command);
    ProbeResolver resolver = resolver(own);
    target.applyTo(resolver::duration, resolver::mmapPages);
    UsageException.about("--call-graph", () -> resolver.callGraph(callGraph));
    ProbeResult result =
        runOnTarget(
            resolve(output == null ? resolver : resolver.recordTo(output), own), command, console);
    console.write(result::write);
    if (output != null && !isQuiet()) {
      console.status("wrote " + result + " to " + output);
    }
    return result.exitStatus().orElse(Main.DONE);
  }

  private ProbeResult runOnTarget(ProbeSet probes, List<String> command, Console console) {
    if (!trace) {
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

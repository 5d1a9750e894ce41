package dev.footfall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Recorder;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.process.Caller;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.summary.ProbeWriter;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.probe.Groups;
import dev.footfall.internal.probe.Hit;
import dev.footfall.internal.probe.Placement;
import dev.footfall.internal.probe.Tracefs;
import dev.footfall.internal.probe.Tracer;
import dev.footfall.internal.probe.plan.Plan;
import dev.footfall.internal.probe.plan.PlanOptions;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.profiles.CallGraphMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
      description = "How -o finds callers: fp (default), dwarf[,BYTES] or none.")
  String callGraph = "fp";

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

  private @Nullable Recorder recorder;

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
      printDefinitions(plan(own, false), console);
    } else if (keep && command.isEmpty() && target.pid == null && output == null) {
      keep(plan(own, false), console);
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

  private Plan plan(List<String> own, boolean withCallers) {
    Binary binary =
        new BinaryLocator(symbols.paths(), diagnostics).open(Path.of(own.getFirst()), null);
    return Plan.of(
        binary,
        own.subList(1, own.size()),
        new PlanOptions(latency, kernelReturns, withCallers),
        diagnostics);
  }

  private void printDefinitions(Plan plan, Console console) {
    plan.explainForOtherTools(diagnostics);
    String lines = String.join("\n", plan.definitions()) + "\n";
    writeResult(console, output, out -> out.write(lines.getBytes(UTF_8)));
  }

  private void keep(Plan plan, Console console) {
    plan.explainForOtherTools(diagnostics);
    Placement.of(plan, true, diagnostics).close();
    plan.probes().forEach(probe -> console.print(Plan.KEPT_GROUP + ":" + probe.name() + "\n"));
  }

  private int manage(Console console) {
    if (!words.isEmpty()) {
      throw new UsageException("--list and --remove take no binary, spec or command");
    }
    try (Tracefs tracefs = Tracefs.open()) {
      Groups.removeOrphans(tracefs, diagnostics);
      remove.forEach(pattern ->
          Groups.removeKept(tracefs, pattern).forEach(name -> diagnostics.note("removed " + name)));
      for (String line : list ? Groups.list(tracefs) : List.<String>of()) {
        console.print(Text.printable(line) + "\n");
      }
    }
    return Main.DONE;
  }

  private int trace(List<String> own, List<String> command, Console console) {
    if (output != null && isStandardOutput(output)) {
      throw new UsageException("-o: a recording must go to a file");
    }
    Destination destination =
        target.destination("probe", output == null ? Tracer.NOWHERE : output, command);
    CallGraph stacks = SamplingFlags.parseCallGraph(callGraph);
    Plan plan = plan(own, output != null && stacks.method() == CallGraphMethod.FP);
    Tracer.Options options =
        new Tracer.Options(destination, stacks, keep, trace ? hits -> print(hits, console) : null);
    Caller caller = Caller.ofCommandLine();
    TargetFlags.Result result;
    List<ProbeSummary> summaries;
    try (Tracer tracer = new Tracer(plan, options, diagnostics)) {
      result =
          TargetFlags.run(destination, () -> start(tracer, command, caller), tracer::run, console);
      summaries = tracer.summaries(result.outcome());
    }
    console.write(out -> ProbeWriter.write(summaries, out));
    if (output != null && !isQuiet()) {
      console.status("wrote " + Text.count(result.outcome().samples(), "hit") + " to " + output);
    }
    return result.exitStatus();
  }

  private Recorder start(Tracer tracer, List<String> command, Caller caller) {
    recorder = target.pid == null ? tracer.launch(command, caller) : tracer.attach(target.pid);
    return recorder;
  }

  private void print(List<Hit> hits, Console console) {
    StringBuilder lines = new StringBuilder();
    hits.forEach(hit -> lines.append(hit.describe()).append('\n'));
    try {
      console.print(lines.toString());
    } catch (Console.ClosedPipe e) {
      Objects.requireNonNull(recorder).stopAfter(Duration.ZERO);
    }
  }
}

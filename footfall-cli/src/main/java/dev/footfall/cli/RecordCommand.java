package dev.footfall.cli;

import dev.footfall.internal.capture.Destination;
import dev.footfall.internal.capture.Sampler;
import dev.footfall.internal.diagnostics.Text;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "record",
    description = "Sample a command or a running process into a perf.data file.",
    modelTransformer = Parsers.EndsInCommand.class,
    footer = {
      "  footfall record -- ./app input.txt",
      "  footfall record --call-graph dwarf -F 4000 -o app.data -- ./app",
      "  footfall record --branches -- ./app input.txt",
      "  footfall record -p 1234 --duration 10"
    })
final class RecordCommand extends Subcommand {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE, and keep what was there as FILE.old (default: perf.data).")
  Path output = SourceFlags.DEFAULT_INPUT;

  @Mixin SamplingFlags sampling = new SamplingFlags();

  @Override
  int run(Console console) {
    if (isStandardOutput(output)) {
      throw new UsageException("-o: a recording must go to a file");
    }
    Destination destination = sampling.target.destination("record", output, sampling.command);
    Sampler sampler = new Sampler(sampling.options(null, this), destination, diagnostics);
    TargetFlags.Result result = sampling.record(sampler, destination, console);
    if (!isQuiet()) {
      console.status("wrote " + Text.count(result.outcome().samples(), "sample") + " to " + output);
    }
    return result.exitStatus();
  }
}

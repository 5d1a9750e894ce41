package dev.footfall.cli;

import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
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
    RecordingResult result = sampling.record(new ProfileRecorder(), output, this);
    if (!isQuiet()) {
      console.status("wrote " + result + " to " + output);
    }
    return result.exitStatus().orElse(Main.DONE);
  }
}

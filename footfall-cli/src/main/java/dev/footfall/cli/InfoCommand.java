package dev.footfall.cli;

import dev.footfall.internal.analysis.inventory.RecordingInfo;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.export.summary.InfoWriter;
import dev.footfall.internal.model.RecordingSummary;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Describe a recording: its machine, events, commands, files and losses.",
    footer = {"  footfall info perf.data", "  footfall info --json | jq .lost"})
final class InfoCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "INPUT",
      description = "A recording; - is standard input (default: perf.data).")
  Path input = SourceFlags.DEFAULT_INPUT;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE.")
  @Nullable Path output;

  @Override
  int run(Console console) {
    ReadOptions options = ReadOptions.defaults();
    RecordingSummary summary =
        RecordingInfo.of(new RecordingReader(options, diagnostics).open(input), options.threads());
    writeResult(
        console,
        output,
        List.of(input),
        out -> {
          if (json) {
            InfoWriter.json(summary, out);
          } else {
            InfoWriter.text(summary, out);
          }
        });
    return Main.DONE;
  }
}

package dev.footfall.cli;

import dev.footfall.internal.analysis.inventory.RecordingInfo;
import dev.footfall.internal.analysis.jit.JitOptions;
import dev.footfall.internal.analysis.recording.ReadOptions;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.export.summary.InfoWriter;
import dev.footfall.internal.model.RecordingSummary;
import dev.footfall.internal.symbols.SymbolPaths;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "info",
    description = "Describe a recording: its machine, events, commands, files and losses.",
    footer = {"  footfall info perf.data", "  footfall info --json | jq .lost"})
final class InfoCommand extends Subcommand {
  @Mixin InputFlags input = new InputFlags();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin OutputFlag output = new OutputFlag();

  @Mixin ThreadsFlag threads = new ThreadsFlag();

  @Override
  int run(Console console) {
    ReadOptions options =
        new ReadOptions(SymbolPaths.DEFAULT, null, JitOptions.DEFAULT, threads.count());
    RecordingSummary summary =
        RecordingInfo.of(
            new RecordingReader(options, diagnostics).open(input.file()), options.threads());
    writeResult(
        console,
        output.file,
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

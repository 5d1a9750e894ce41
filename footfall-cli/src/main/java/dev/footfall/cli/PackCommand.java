package dev.footfall.cli;

import dev.footfall.internal.analysis.inventory.Packer;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.output.FileKind;
import dev.footfall.internal.pack.PackEntry;
import dev.footfall.internal.pack.PackWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pack",
    description = "Pack a recording with its binaries and symbols, to read on another machine.",
    footer = {
      "  footfall pack perf.data -o slow-start.pack",
      "  footfall report slow-start.pack -o profile.html",
      "  ssh server footfall pack -o - | footfall report -"
    })
final class PackCommand extends Subcommand {
  @Mixin InputFlags input = new InputFlags();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE; - is standard output (default: perf.pack).")
  Path output = Path.of("perf.pack");

  @Option(names = "--all", description = "Also pack mapped code that no sample touches.")
  boolean all;

  @Mixin SourceFlags sources = new SourceFlags();

  @Override
  int run(Console console) {
    if (isStandardOutput(output) && console.isOutputTerminal()) {
      throw new UsageException("a pack is a binary file; give -o FILE");
    }
    RecordingReader reader = sources.reader(diagnostics);
    PackWriter pack = Packer.collect(reader.open(input.file()), all, sources.threads.count());
    if (isStandardOutput(output)) {
      console.makeOutputPrivate();
    }
    writeResult(
        console,
        output,
        FileKind.PACK,
        out -> pack.writeTo(out, sources.threads.count(), diagnostics));
    if (!isQuiet() && !isStandardOutput(output)) {
      long files =
          pack.entries().stream()
              .filter(entry -> entry.role() != PackEntry.Role.RECORDING)
              .map(PackEntry::name)
              .distinct()
              .count();
      console.status("wrote " + output + ": the recording and " + Text.count(files, "file"));
    }
    return Main.DONE;
  }
}

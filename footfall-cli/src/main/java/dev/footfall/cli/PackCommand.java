package dev.footfall.cli;

import dev.footfall.recordings.PackedRecording;
import dev.footfall.recordings.RecordingPacker;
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
  private static final Path DEFAULT_OUTPUT = Path.of("perf.pack");

  @Mixin InputFlags input = new InputFlags();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to FILE; - is standard output (default: perf.pack).")
  Path output = DEFAULT_OUTPUT;

  @Option(names = "--all", description = "Also pack mapped code that no sample touches.")
  boolean all;

  @Option(
      names = "--uncompress",
      description = "Write no pack, but the recording alone without compression, as samply needs.")
  boolean uncompress;

  @Mixin SourceFlags sources = new SourceFlags();

  @Override
  int run(Console console) {
    warnUnless(!uncompress, "with --uncompress", "--all");
    if (uncompress) {
      if (isStandardOutput(output) || output.equals(DEFAULT_OUTPUT)) {
        throw new UsageException(
            "--uncompress needs a file for the recording, such as -o plain.data");
      }
      new RecordingPacker().uncompress(input.file(), output);
      return Main.DONE;
    }
    if (isStandardOutput(output) && console.isOutputTerminal()) {
      throw new UsageException("a pack is a binary file; give -o FILE");
    }
    PackedRecording pack =
        new RecordingPacker()
            .sources(sources.places())
            .threads(sources.threads.count())
            .all(all)
            .pack(input.file());
    if (isStandardOutput(output)) {
      console.makeOutputPrivate();
    }
    writeResult(console, output, pack::write, pack::write);
    if (!isQuiet() && !isStandardOutput(output)) {
      console.status("wrote " + output + ": " + pack);
    }
    return Main.DONE;
  }
}

package dev.footfall.cli;

import dev.footfall.recordings.PackedRecording;
import dev.footfall.recordings.RecordingPacker;
import java.nio.file.Path;

final class PackCommand extends Subcommand {
  private static final Path DEFAULT_OUTPUT = Path.of("perf.pack");

  private final InputFlags input = include(new InputFlags());

  private final Flag<Path> output =
      option("-o", "--output")
          .label("FILE")
          .help("Write to FILE; - is standard output (default: perf.pack).")
          .value(Path.class, DEFAULT_OUTPUT);

  private final Flag<Boolean> all =
      option("--all").help("Also pack mapped code that no sample touches.").asSwitch();

  private final Flag<Boolean> uncompress =
      option("--uncompress")
          .help("Write no pack, but the recording alone without compression, as samply needs.")
          .asSwitch();

  private final SourceFlags sources = include(new SourceFlags());

  PackCommand() {
    super("pack", "Pack a recording with its binaries and symbols, to read on another machine.");
    examples(
        "  footfall pack perf.data -o slow-start.pack",
        "  footfall report slow-start.pack -o profile.html",
        "  ssh server footfall pack -o - | footfall report -");
  }

  @Override
  int run(Console console) {
    warnUnless(!uncompress.get(), "with --uncompress", "--all");
    if (uncompress.get()) {
      if (isStandardOutput(output.get()) || output.get().equals(DEFAULT_OUTPUT)) {
        throw new UsageException(
            "--uncompress needs a file for the recording, such as -o plain.data");
      }
      new RecordingPacker().uncompress(input.file(), output.get());
      return Main.DONE;
    }
    if (isStandardOutput(output.get()) && console.isOutputTerminal()) {
      throw new UsageException("a pack is a binary file; give -o FILE");
    }
    PackedRecording pack =
        new RecordingPacker()
            .sources(sources.places())
            .threads(sources.threads.count())
            .all(all.get())
            .pack(input.file());
    if (isStandardOutput(output.get())) {
      console.makeOutputPrivate();
    }
    writeResult(console, output.get(), pack::write, pack::write);
    if (!isQuiet() && !isStandardOutput(output.get())) {
      console.status("wrote " + output.get() + ": " + pack);
    }
    return Main.DONE;
  }
}

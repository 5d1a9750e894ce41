package dev.footfall.cli;

import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.List;

/** The options that decide what an HTML report carries. */
final class ViewerFlags extends FlagGroup {
  final Flag<Boolean> source =
      option("--source").help("Embed the source text of hot functions in the HTML.").asSwitch();

  final List<Path> sourceDirs =
      option("--source-dir")
          .label("DIR")
          .help("As --source, and also look here for source files.")
          .list(Path.class);

  final Flag<Boolean> noCode =
      option("--no-code")
          .help("Leave the disassembly of hot functions out of the HTML.")
          .asSwitch();

  void applyTo(ProfileReader reader, ProfileFormat format, Subcommand command) {
    command.warnUnless(
        format == ProfileFormat.HTML,
        "without --format html",
        "--source",
        "--source-dir",
        "--no-code");
    reader.readFor(format).keepHotCode(!noCode.get()).source(source.get() || !sourceDirs.isEmpty());
    sourceDirs.forEach(reader::sourceDir);
  }
}

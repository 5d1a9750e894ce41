package dev.footfall.cli;

import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that decide what an HTML report carries. */
final class ViewerFlags {
  @Option(names = "--source", description = "Embed the source text of hot functions in the HTML.")
  boolean source;

  @Option(
      names = "--source-dir",
      paramLabel = "DIR",
      description = "As --source, and also look here for source files.")
  List<Path> sourceDirs = new ArrayList<>();

  @Option(
      names = "--no-code",
      description = "Leave the disassembly of hot functions out of the HTML.")
  boolean noCode;

  void applyTo(ProfileReader reader, ProfileFormat format, Subcommand command) {
    command.warnUnless(
        format == ProfileFormat.HTML,
        "without --format html",
        "--source",
        "--source-dir",
        "--no-code");
    reader.readFor(format).keepHotCode(!noCode).source(source || !sourceDirs.isEmpty());
    sourceDirs.forEach(reader::sourceDir);
  }
}

package dev.footfall.cli;

import dev.footfall.Printable;
import java.nio.file.Path;
import picocli.CommandLine;

/** Sets picocli up in the same way for every command. */
final class Parsers {
  private static final int HELP_WIDTH = 100;

  static {
    // picocli would find these converters, and Groovy's closures, by reflection, which is slow.
    System.setProperty("picocli.converters.excludes", "java.*");
    System.setProperty("picocli.disable.closures", "true");
  }

  private Parsers() {}

  static CommandLine of(Subcommand command) {
    CommandLine parser = new CommandLine(command.declare());
    return parser
        .setCommandName("footfall " + Printable.of(parser.getCommandName()))
        .registerConverter(Path.class, Path::of)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setUsageHelpWidth(HELP_WIDTH)
        .setUsageHelpLongOptionsMaxWidth(26);
  }
}

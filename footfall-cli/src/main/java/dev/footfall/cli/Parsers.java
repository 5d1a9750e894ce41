package dev.footfall.cli;

import dev.footfall.Printable;
import picocli.CommandLine;

/** Sets picocli up in the same way for every command. */
final class Parsers {
  private static final int HELP_WIDTH = 100;

  static {
    // Each of these would load classes of other JDK modules for converters that nothing here uses.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
  }

  private Parsers() {}

  static CommandLine of(Subcommand command) {
    CommandLine parser = new CommandLine(command.declare());
    return parser
        .setCommandName("footfall " + Printable.of(parser.getCommandName()))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setUsageHelpWidth(HELP_WIDTH)
        .setUsageHelpLongOptionsMaxWidth(26);
  }
}

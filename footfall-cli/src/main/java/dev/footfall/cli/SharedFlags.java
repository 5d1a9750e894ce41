package dev.footfall.cli;

/** The options of every command, which end its help. */
final class SharedFlags extends FlagGroup {
  final Flag<Boolean> strict = option("--strict").help("Fail if an input is damaged.").asSwitch();
  final Flag<Boolean> quiet =
      option("-q", "--quiet").help("Print no warnings and no progress.").asSwitch();
  final Flag<Boolean> debug =
      option("--debug").help("Print a stack trace with an error.").asSwitch();

  SharedFlags() {
    option("-h", "--help").help("Show this help.").asksForHelp();
  }
}

package dev.footfall.cli;

import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.SampleWeight;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that shape stacks. */
final class StackFlags {
  @Mixin FunctionFlags functions = new FunctionFlags();

  @Option(
      names = "--weight",
      paramLabel = "KIND",
      description =
          "What a sample counts for: period (default), samples, or bytes for allocations.")
  SampleWeight weight = SampleWeight.PERIOD;

  @Option(names = "--lines", description = "Tell frames apart by source line.")
  boolean lines;

  @Option(
      names = "--idle",
      description = "Of the event wall, also show the time in which threads waited for work.")
  boolean idle;

  ProfileReader applyTo(ProfileReader reader) {
    functions.focus().ifPresent(reader::focus);
    functions.ignore().ifPresent(reader::ignore);
    return reader
        .inline(!functions.noInline)
        .demangle(!functions.noDemangle)
        .weight(weight)
        .idle(idle)
        .lines(lines);
  }
}

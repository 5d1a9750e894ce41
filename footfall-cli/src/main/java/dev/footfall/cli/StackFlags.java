package dev.footfall.cli;

import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.StackOptions;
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

  StackOptions options(SampleFilter samples) {
    return functions.options(samples, weight);
  }
}

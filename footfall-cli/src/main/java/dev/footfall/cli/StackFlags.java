package dev.footfall.cli;

import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.List;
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

  @Option(
      names = "--all-frames",
      description = "Also show a runtime's plumbing, whose cost otherwise goes to its caller.")
  boolean allFrames;

  @Option(
      names = "--hide",
      paramLabel = "REGEX",
      description = "Leave out frames that match; their cost goes to their callers.")
  List<String> hidden = new ArrayList<>();

  @Option(
      names = "--language",
      split = ",",
      paramLabel = "NAME",
      description = "Only frames in java, python, javascript, go, native or kernel code.")
  List<String> languages = new ArrayList<>();

  @Option(names = "--collapse-recursion", description = "Show a recursion's repeated calls once.")
  boolean collapseRecursion;

  @Option(names = "--each-thread", description = "Give each thread of a pool its own tower.")
  boolean eachThread;

  ProfileReader applyTo(ProfileReader reader) {
    hidden.forEach(regex -> FunctionFlags.compile("--hide", regex).ifPresent(reader::hide));
    try {
      languages.forEach(reader::language);
    } catch (IllegalArgumentException unknown) {
      throw new UsageException("--language: " + unknown.getMessage());
    }
    functions.focus().ifPresent(reader::focus);
    functions.ignore().ifPresent(reader::ignore);
    return reader
        .inline(!functions.noInline)
        .demangle(!functions.noDemangle)
        .allFrames(allFrames)
        .collapseRecursion(collapseRecursion)
        .eachThread(eachThread)
        .weight(weight)
        .idle(idle)
        .lines(lines);
  }
}

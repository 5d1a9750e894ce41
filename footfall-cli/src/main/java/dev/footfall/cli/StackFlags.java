package dev.footfall.cli;

import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.SampleWeight;
import java.util.List;

/** The options that shape stacks. */
final class StackFlags extends FlagGroup {
  final FunctionFlags functions = include(new FunctionFlags());

  final Flag<SampleWeight> weight =
      option("--weight")
          .label("KIND")
          .help("What a sample counts for: period (default), samples, or bytes for allocations.")
          .value(SampleWeight.class, SampleWeight.PERIOD);

  final Flag<Boolean> lines =
      option("--lines").help("Tell frames apart by source line.").asSwitch();

  final Flag<Boolean> idle =
      option("--idle")
          .help("Of the event wall, also show the time in which threads waited for work.")
          .asSwitch();

  final Flag<Boolean> allFrames =
      option("--all-frames")
          .help("Also show a runtime's plumbing, such as an interpreter's loop.")
          .asSwitch();

  final List<String> hidden =
      option("--hide")
          .label("REGEX")
          .help("Leave out frames that match; their cost goes to their callers.")
          .list(String.class);

  final List<String> languages =
      option("--language")
          .label("NAME")
          .splitAtCommas()
          .help("Only frames in java, python, javascript, go, native or kernel code.")
          .list(String.class);

  final Flag<Boolean> collapseRecursion =
      option("--collapse-recursion").help("Show a recursion's repeated calls once.").asSwitch();

  final Flag<Boolean> eachThread =
      option("--each-thread")
          .help("Keep apart the threads whose names differ only in numbers.")
          .asSwitch();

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
        .inline(!functions.noInline.get())
        .demangle(!functions.noDemangle.get())
        .allFrames(allFrames.get())
        .collapseRecursion(collapseRecursion.get())
        .eachThread(eachThread.get())
        .weight(weight.get())
        .idle(idle.get())
        .lines(lines.get());
  }
}

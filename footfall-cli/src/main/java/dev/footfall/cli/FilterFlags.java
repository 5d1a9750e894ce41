package dev.footfall.cli;

import dev.footfall.SampleSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The options that choose samples. */
final class FilterFlags extends CommonFilterFlags {
  @Option(
      names = {"-C", "--cpu"},
      split = ",",
      paramLabel = "CPU",
      description = "Only samples on these CPUs, such as 0,2-3.")
  List<String> cpus = new ArrayList<>();

  @Override
  void amend(SampleSelection samples) {
    for (String range : cpus) {
      String[] ends = range.split("-", -1);
      if (!range.matches("[0-9]{1,4}(-[0-9]{1,4})?")
          || Integer.parseInt(ends[0]) > Integer.parseInt(ends[ends.length - 1])) {
        throw new UsageException("--cpu: '" + range + "' is no CPU, nor a range such as 2-3");
      }
      IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
          .forEach(samples::cpu);
    }
  }
}

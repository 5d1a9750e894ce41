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

  @Option(
      names = "--cgroup",
      split = ",",
      paramLabel = "CGROUP",
      description = "Only these cgroups, which may be globs, and those below them.")
  List<String> cgroups = new ArrayList<>();

  @Option(
      names = "--container",
      split = ",",
      paramLabel = "ID",
      description = "Only the containers whose ids start so.")
  List<String> containers = new ArrayList<>();

  @Override
  void amend(SampleSelection samples) {
    cgroups.forEach(samples::cgroup);
    containers.forEach(samples::container);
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

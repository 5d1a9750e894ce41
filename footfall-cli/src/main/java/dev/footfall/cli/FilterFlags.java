package dev.footfall.cli;

import dev.footfall.SampleSelection;
import java.util.List;
import java.util.stream.IntStream;

/** The options that choose samples. */
final class FilterFlags extends CommonFilterFlags {
  final List<String> cpus =
      option("-C", "--cpu")
          .label("CPU")
          .splitAtCommas()
          .help("Only samples on these CPUs, such as 0,2-3.")
          .list(String.class);

  final List<String> cgroups =
      option("--cgroup")
          .label("CGROUP")
          .splitAtCommas()
          .help("Only these cgroups, which may be globs, and those below them.")
          .list(String.class);

  final List<String> containers =
      option("--container")
          .label("ID")
          .splitAtCommas()
          .help("Only the containers whose ids start so.")
          .list(String.class);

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

package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.model.Cgroups;
import dev.footfall.internal.model.Glob;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Which cgroups a filter keeps. Thread-safe. */
public final class CgroupChoice {
  private final SampleFilter filter;
  private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  public CgroupChoice(SampleFilter filter) {
    this.filter = filter;
  }

  public boolean accepts(String path) {
    return answers.computeIfAbsent(path, _ -> isInCgroups(path) && isInContainers(path));
  }

  private boolean isInCgroups(String path) {
    return filter.cgroups().isEmpty()
        || filter.cgroups().stream().anyMatch(asked -> isAtOrBelow(asked, path));
  }

  private boolean isInContainers(String path) {
    String id = Cgroups.containerOf(path);
    return filter.containers().isEmpty()
        || (!id.isEmpty() && filter.containers().stream().anyMatch(id::startsWith));
  }

  private static boolean isAtOrBelow(String asked, String path) {
    String pattern =
        ("/" + asked + "/").replaceAll("/+", "/").replaceFirst("^/sys/fs/cgroup/", "/");
    return asked.equals(path) || Glob.matches(pattern + "*", path + "/");
  }
}

package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.model.Glob;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.ThreadPools;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A filter's tests of process and thread, bound to the names that one input has. Thread-safe. */
public final class ThreadChoice {
  private final SampleFilter filter;
  private final Map<String, Set<String>> wholeNames;
  private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  /**
   * @param wholeNames the names that are known not to be cut, each with what the kernel called its
   *     threads
   */
  public ThreadChoice(SampleFilter filter, Map<String, Set<String>> wholeNames) {
    this.filter = filter;
    this.wholeNames = wholeNames;
  }

  public boolean accepts(ThreadLabel thread) {
    return (filter.pids().isEmpty() || filter.pids().contains(thread.pid()))
        && acceptsInAnyProcess(thread);
  }

  public boolean acceptsInAnyProcess(ThreadLabel thread) {
    return (filter.tids().isEmpty() || filter.tids().contains(thread.tid()))
        && (filter.commands().isEmpty()
            || isChosen(thread.name())
            || (thread.pool() != null && isChosen(thread.pool())));
  }

  private boolean isChosen(String name) {
    return answers.computeIfAbsent(
        name, _ -> filter.commands().stream().anyMatch(asked -> means(asked, name)));
  }

  private boolean means(String asked, String name) {
    if (Glob.matches(asked, name)) {
      return true;
    }
    if (wholeNames.containsKey(asked)) {
      return false;
    }
    Set<String> ofKernel = wholeNames.get(name);
    return ofKernel != null
        ? ofKernel.contains(asked)
        : ThreadPools.mayBeCut(name) && asked.startsWith(name);
  }
}

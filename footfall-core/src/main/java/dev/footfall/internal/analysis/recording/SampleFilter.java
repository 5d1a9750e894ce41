package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.model.SampleTrait;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Which samples count. An empty set or list lets all through.
 *
 * @param event null for the first event that has samples
 */
public record SampleFilter(
    @Nullable String event,
    Set<Integer> pids,
    Set<Integer> tids,
    Set<String> commands,
    List<TimeRange> times,
    Set<Integer> cpus,
    Set<String> cgroups,
    Set<String> containers) {
  public static final SampleFilter ALL =
      new SampleFilter(null, Set.of(), Set.of(), Set.of(), List.of(), Set.of(), Set.of(), Set.of());

  /** What an input must tell of its samples for this to apply. */
  public Set<SampleTrait> needs() {
    Set<SampleTrait> needed = EnumSet.noneOf(SampleTrait.class);
    for (SampleTrait trait : SampleTrait.values()) {
      Collection<?> asked =
          switch (trait) {
            case PROCESS -> pids;
            case THREAD -> tids;
            case THREAD_NAME -> commands;
            case CPU -> cpus;
            case CGROUP -> cgroups;
            case CONTAINER -> containers;
            case TIME -> times;
          };
      if (!asked.isEmpty()) {
        needed.add(trait);
      }
    }
    return needed;
  }

  /** Fails if this asks for something that an input does not tell. */
  public void require(String input, Set<SampleTrait> told) {
    for (SampleTrait trait : needs()) {
      if (!told.contains(trait)) {
        throw trait.missingFrom(input);
      }
    }
  }

  public boolean acceptsCpu(int cpu) {
    return cpus.isEmpty() || cpus.contains(cpu);
  }

  /** The test of a time, for an input whose samples span {@code whole}. */
  public LongPredicate timeTest(String input, Recording.Times whole) {
    if (!times.isEmpty() && whole.last() == 0) {
      throw SampleTrait.TIME.missingFrom(input);
    }
    TimeRange[] ranges = times.stream().map(range -> range.within(whole)).toArray(TimeRange[]::new);
    return time -> {
      for (TimeRange range : ranges) {
        if (time >= range.start() && time <= range.end()) {
          return true;
        }
      }
      return ranges.length == 0;
    };
  }

  public SampleFilter withEvent(@Nullable String name) {
    return new SampleFilter(name, pids, tids, commands, times, cpus, cgroups, containers);
  }
}

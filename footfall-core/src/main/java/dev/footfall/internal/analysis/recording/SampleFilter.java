package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.model.SampleTrait;
import dev.footfall.internal.model.ThreadLabel;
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
    Set<Integer> cpus) {
  public static final SampleFilter ALL =
      new SampleFilter(null, Set.of(), Set.of(), Set.of(), List.of(), Set.of());

  /** The kernel keeps this many bytes of a thread's name. */
  private static final int COMMAND_LENGTH = 15;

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

  public boolean accepts(ThreadLabel thread) {
    return (pids.isEmpty() || pids.contains(thread.pid())) && acceptsInAnyProcess(thread);
  }

  public boolean acceptsInAnyProcess(ThreadLabel thread) {
    return (tids.isEmpty() || tids.contains(thread.tid()))
        && (commands.isEmpty() || acceptsCommand(thread.command()));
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
    return new SampleFilter(name, pids, tids, commands, times, cpus);
  }

  private boolean acceptsCommand(String recorded) {
    return commands.contains(recorded)
        || (recorded.length() == COMMAND_LENGTH
            && commands.stream().anyMatch(name -> name.startsWith(recorded)));
  }
}

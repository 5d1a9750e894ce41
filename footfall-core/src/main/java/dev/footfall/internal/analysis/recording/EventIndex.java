package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.perfdata.PerfData;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the events that a name stands for: those that have it; failing that, those that have it
 * apart from modifiers and PMU. So {@code cycles} finds {@code cycles:ppp}, and both of a hybrid
 * CPU's. Not thread-safe.
 */
public final class EventIndex {
  private final List<String> names;
  private final Map<String, List<Integer>> exact = new HashMap<>();

  /** Filled when it is first needed, which is seldom. */
  private final Map<String, List<Integer>> loose = new HashMap<>();

  public EventIndex(List<String> names) {
    this.names = names;
    for (int number = 0; number < names.size(); number++) {
      add(exact, names.get(number), EventChoice.withoutPmu(names.get(number)), number);
    }
  }

  public static EventIndex of(PerfData data) {
    return new EventIndex(EventChoice.names(data.events()));
  }

  /** What {@code asked} stands for, of {@code events} in the order of the names. It may be none. */
  public <T> List<T> pick(String asked, List<T> events) {
    List<T> picked = new ArrayList<>();
    for (int number : numbersOf(asked)) {
      picked.add(events.get(number));
    }
    return picked;
  }

  public List<String> meantBy(String asked) {
    return pick(asked, names);
  }

  /** The numbers of what is meant. A pprof profile may have several sample types of one name. */
  public BitSet firstOfEachName(String asked) {
    Set<String> seen = new HashSet<>();
    BitSet chosen = new BitSet();
    for (int number : numbersOf(asked)) {
      chosen.set(number, seen.add(names.get(number)));
    }
    return chosen;
  }

  private List<Integer> numbersOf(String asked) {
    List<Integer> found = exact.get(asked);
    if (found != null) {
      return found;
    }
    if (loose.isEmpty()) {
      for (int number = 0; number < names.size(); number++) {
        String name = names.get(number);
        String bare = EventChoice.bare(name);
        String pmu = name.substring(0, Math.max(0, name.indexOf('/')));
        add(loose, bare, pmu + "/" + bare + "/", number);
      }
    }
    return loose.getOrDefault(asked, List.of());
  }

  private static void add(Map<String, List<Integer>> index, String name, String alias, int number) {
    index.computeIfAbsent(name, _ -> new ArrayList<>()).add(number);
    if (!alias.equals(name)) {
      index.computeIfAbsent(alias, _ -> new ArrayList<>()).add(number);
    }
  }
}

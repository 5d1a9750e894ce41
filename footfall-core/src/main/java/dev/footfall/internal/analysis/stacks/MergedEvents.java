package dev.footfall.internal.analysis.stacks;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.merged.EventCounts;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventIndex;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The events of a merged profile, as a report of its sources would offer them. One that some
 * sources have with other modifiers, such as {@code cycles} and {@code cycles:u}, is one event.
 */
public final class MergedEvents {
  private final int sourceCount;
  private final Map<EventKey, EventCounts> traits = new TreeMap<>();

  /** The first is the one that the most sources would show. */
  private final List<EventKey> inOrder;

  public MergedEvents(Merge merge) {
    sourceCount = merge.sourceCount();
    for (Part part : merge.parts()) {
      part.events.forEach(
          (key, counts) -> traits.computeIfAbsent(key, _ -> new EventCounts()).addTraits(counts));
    }
    inOrder = new ArrayList<>(traits.keySet());
    inOrder.sort(
        Comparator.<EventKey>comparingLong(key -> -traitsOf(key).leads)
            .thenComparingLong(key -> traitsOf(key).rank));
  }

  /** As they were recorded, without second weighings. */
  public List<EventKey> keys() {
    return inOrder.stream().filter(key -> !key.isSecond()).toList();
  }

  public EventCounts traitsOf(EventKey key) {
    return requireNonNull(traits.get(key));
  }

  public List<String> names() {
    EventSet distinct = new EventSet();
    for (EventKey key : keys()) {
      if (!distinct.has(key)) {
        distinct.add(key);
      }
    }
    return List.copyOf(distinct.names);
  }

  /** What a name stands for, all in one unit unless samples are counted. It may be nothing. */
  public List<EventKey> meantBy(String asked, SampleWeight weight) {
    List<EventKey> keys = keys();
    EventSet named = new EventSet();
    new EventIndex(keys.stream().map(EventKey::name).toList())
        .pick(asked, keys)
        .forEach(named::add);
    List<EventKey> meant = new ArrayList<>(inOrder);
    meant.removeIf(key ->
        !named.has(key)
            || (weight == SampleWeight.BYTES ? !key.unit().equals(Metric.BYTES) : key.isSecond()));
    if (weight != SampleWeight.SAMPLES && !meant.isEmpty()) {
      String unit = meant.getFirst().unit();
      meant.removeIf(key -> !key.unit().equals(unit));
    }
    return meant;
  }

  public static String titleOf(List<EventKey> meant) {
    return EventChoice.acrossCores(meant.stream().map(EventKey::name).toList()).getFirst();
  }

  /** Tells of the sources that have samples, and none of these events. */
  public void warnIfPartial(String input, List<EventKey> meant, Diagnostics diagnostics) {
    long sampled = keys().stream().mapToLong(key -> traitsOf(key).leads).sum();
    long present = meant.stream().mapToLong(key -> traitsOf(key).sources).sum();
    if (present < sampled) {
      diagnostics.warn(
          (input + ": " + Text.grouped(sampled - present) + " of its ")
              + (Text.count(sourceCount, "source") + " left out, having no event ")
              + (titleOf(meant) + " in " + meant.getFirst().unit())
              + "; footfall info lists the events");
    }
  }

  /** It has an event under other modifiers too, unless some source tells the two apart. */
  private final class EventSet {
    final Set<String> names = new LinkedHashSet<>();
    private final Set<String> bareNames = new HashSet<>();

    void add(EventKey key) {
      names.add(key.name());
      if (!traitsOf(key).hasNamesake) {
        bareNames.add(EventChoice.bare(key.name()));
      }
    }

    boolean has(EventKey key) {
      return names.contains(key.name())
          || (!traitsOf(key).hasNamesake && bareNames.contains(EventChoice.bare(key.name())));
    }
  }
}

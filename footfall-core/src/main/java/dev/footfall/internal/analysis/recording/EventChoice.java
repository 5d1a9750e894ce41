package dev.footfall.internal.analysis.recording;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the events of a recording that a result is about. */
public final class EventChoice {
  private EventChoice() {}

  /**
   * The events that were asked for. If none was, the first with samples, and a note names the rest.
   */
  public static List<Event> chosen(Recording recording, @Nullable String asked) {
    if (asked != null) {
      return required(recording.data(), asked);
    }
    List<String> offered = offered(recording.data());
    noteOthers(
        recording.name(),
        offered.subList(0, 1),
        offered.subList(1, offered.size()),
        recording.diagnostics());
    return named(recording.data(), offered.getFirst());
  }

  private static List<String> offered(PerfData data) {
    List<Event> sampled = sampled(data);
    return acrossCores(names(sampled.isEmpty() ? List.of(first(data)) : sampled));
  }

  /**
   * Each name once. A CPU with several kinds of core has a PMU for each, and perf opens an event on
   * every one. Those become one name, so that no result shows one kind of core unasked.
   */
  public static List<String> acrossCores(List<String> names) {
    Map<String, String> merged = new LinkedHashMap<>();
    for (String name : names) {
      String common = withoutPmu(name);
      merged.put(common, merged.getOrDefault(common, name).equals(name) ? name : common);
    }
    return new ArrayList<>(merged.values());
  }

  /** What to call the sum of some events. */
  public static String titleOf(List<Event> events) {
    return acrossCores(names(events)).getFirst();
  }

  /** Tells which events a result leaves out, if any. */
  public static void noteOthers(
      String input, List<String> shown, List<String> others, Diagnostics diagnostics) {
    if (!others.isEmpty()) {
      diagnostics.note(
          input
              + ": showing "
              + String.join(", ", shown)
              + "; --event also takes "
              + Text.listed(others));
    }
  }

  /** The end of a sentence about an input that lacks an event. */
  public static String lacks(String event, List<String> available) {
    return "has no event " + event + "; it has " + Text.listed(available);
  }

  /** The first event that has samples, or else the first. */
  public static Event first(PerfData data) {
    List<Event> sampled = sampled(data);
    return (sampled.isEmpty() ? data.events() : sampled).getFirst();
  }

  /** The events that have samples, or whose counts are read with their group leader's samples. */
  public static List<Event> sampled(PerfData data) {
    List<Event> sampled = new ArrayList<>();
    for (Event event : data.events()) {
      Event leader = leaderOf(data, event);
      boolean readWithLeader =
          leader != null
              && leader.attr().samples(SampleField.READ)
              && data.census().samples(leader) > 0;
      if (readWithLeader || data.census().samples(event) > 0) {
        sampled.add(event);
      }
    }
    return sampled;
  }

  /** The events that a name {@link EventIndex stands for}. It may be none. */
  public static List<Event> named(PerfData data, String name) {
    return EventIndex.of(data).pick(name, data.events());
  }

  /** As {@link #named}, but there must be one. */
  public static List<Event> required(PerfData data, String name) {
    List<Event> events = named(data, name);
    if (events.isEmpty()) {
      throw new FootfallException(data.name() + ": " + lacks(name, names(data.events())));
    }
    return events;
  }

  public static List<String> names(List<Event> events) {
    List<String> names = new ArrayList<>();
    events.forEach(event -> names.add(event.name()));
    return names;
  }

  public static @Nullable Event leaderOf(PerfData data, Event event) {
    for (Features.Group group : data.features().groups()) {
      if (group.leader() >= 0
          && event.index() >= group.leader()
          && event.index() - group.leader() < group.size()) {
        return data.events().get(group.leader());
      }
    }
    return null;
  }

  /**
   * {@code cycles} for {@code cycles:u}, {@code cycles/period=5/} and {@code cpu_core/cycles/p}.
   */
  public static String bare(String name) {
    String[] parts = name.split("/", -1);
    String first = parts.length == 3 ? parts[1].split(",", -1)[0] : "";
    String core = first.isEmpty() || first.contains("=") ? parts[0] : first;
    return core.replaceFirst(":[ukhIGHpPSDWeb]+$", "");
  }

  /** {@code cycles:u} for {@code cpu_core/cycles/u} and {@code cpu_atom/cycles:u/}. */
  public static String withoutPmu(String name) {
    String[] parts = name.split("/", -1);
    if (parts.length != 3 || parts[1].isEmpty() || isTermsOnly(parts)) {
      return name;
    }
    return parts[2].isEmpty() ? parts[1] : parts[1] + ":" + parts[2].replace(":", "");
  }

  /** Whether it is like {@code cycles/period=5/}, where no PMU comes first. */
  private static boolean isTermsOnly(String[] parts) {
    return parts[1].split(",", -1)[0].contains("=") && !parts[0].matches("(cpu|armv\\d|apple)_.*");
  }
}

package dev.footfall.internal.analysis.recording;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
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
    Event shown = first(recording.data());
    List<Event> others = sampled(recording.data());
    others.removeIf(event -> event.index() == shown.index());
    noteOthers(recording.name(), List.of(shown.name()), names(others), recording.diagnostics());
    return List.of(shown);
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
              + String.join(", ", others));
    }
  }

  /** The end of a sentence about an input that lacks an event. */
  public static String lacks(String event, List<String> available) {
    return "has no event " + event + "; it has " + String.join(", ", available);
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

  /**
   * The events with this name; failing that, those that have it apart from modifiers and PMU, so
   * that {@code cycles} finds {@code cycles:ppp} and both of a hybrid CPU's. It may be none.
   */
  public static List<Event> named(PerfData data, String name) {
    List<Event> exact = matching(data, event -> event.name().equals(name));
    return exact.isEmpty() ? matching(data, event -> bare(event.name()).equals(name)) : exact;
  }

  /** As {@link #named}, but there must be one. */
  public static List<Event> required(PerfData data, String name) {
    List<Event> events = named(data, name);
    if (events.isEmpty()) {
      throw new FootfallException(data.name() + ": " + lacks(name, names(data.events())));
    }
    return events;
  }

  private static List<String> names(List<Event> events) {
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
    String core =
        parts.length == 3 && !parts[1].isEmpty() && !parts[1].contains("=") ? parts[1] : parts[0];
    return core.replaceFirst(":[ukhIGHpPSDWeb]+$", "");
  }

  private static List<Event> matching(PerfData data, Predicate<Event> test) {
    List<Event> events = new ArrayList<>(data.events());
    events.removeIf(test.negate());
    return events;
  }
}

package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.merged.EventCounts;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergedPlaces;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.merged.PlaceKeeper;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.MergedEvents;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.profiles.SampleWeight;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** Keeps {@link Hits} in a merged profile, and takes them out again. */
public final class MergedHits {
  private MergedHits() {}

  /** Asks a pass for the hits of some events. The result keeps them, once the pass may run. */
  public static BiConsumer<IntUnaryOperator, EventCounts> join(
      Pass<CurrentSample> pass, Places places, Recording recording, List<Event> events) {
    Supplier<Hits> hits = HitCounter.addTo(pass, places, recording, events, true);
    return (place, kept) -> keep(hits.get(), place, kept);
  }

  public static void keepTrace(TraceInput trace, PlaceKeeper keeper, EventCounts kept) {
    Hits hits = TraceHits.count(trace, SampleFilter.ALL);
    keep(hits, keeper.of(hits.places), kept);
  }

  /** The events that were asked for, or else the first. Fails for any other filter. */
  static List<EventKey> choose(
      String name, Merge merge, SampleFilter filter, Diagnostics diagnostics) {
    filter.require(name, Set.of());
    MergedEvents events = new MergedEvents(merge);
    List<String> offered = EventChoice.acrossCores(events.names());
    if (offered.isEmpty()) {
      throw new FootfallException(name + ": has no samples");
    }
    String event = Objects.requireNonNullElse(filter.event(), offered.getFirst());
    List<EventKey> meant = events.meantBy(event, SampleWeight.PERIOD);
    if (meant.isEmpty()) {
      throw new FootfallException(name + ": " + EventChoice.lacks(event, offered));
    } else if (filter.event() == null) {
      EventChoice.noteOthers(
          name, offered.subList(0, 1), offered.subList(1, offered.size()), diagnostics);
    }
    events.warnIfPartial(name, meant, diagnostics);
    return meant;
  }

  /** With {@code joinsStacks}, they also know the calls in which waits and allocations end. */
  static Hits of(Merge merge, List<EventKey> events, MergedPlaces places, boolean joinsStacks) {
    Hits hits = new Hits(places.places());
    for (Part part : merge.parts()) {
      IntUnaryOperator own = places.of(part);
      IntUnaryOperator seen =
          number -> {
            int place = own.applyAsInt(number);
            hits.see(place, new Hits.Sighting(0, 0, 0, hits.places.offset(place)));
            return place;
          };
      for (EventKey event : events) {
        EventCounts kept = part.events.get(event);
        if (kept != null) {
          kept.hits.forEach((place, what, count) -> {
            boolean isWeight = what == EventCounts.WEIGHT;
            hits.add(seen.applyAsInt((int) place), isWeight ? 0 : count, isWeight ? count : 0);
          });
          EventCounts.addPairs(kept.branches, seen, hits.branches);
          EventCounts.addPairs(kept.runs, seen, hits.runs);
          for (int stack = 0; joinsStacks && stack < kept.stacks.size(); stack++) {
            var _ =
                seen.applyAsInt(
                    kept.stacks.element(stack, Math.min(2, kept.stacks.length(stack) - 1)));
          }
        }
      }
    }
    return hits;
  }

  private static void keep(Hits hits, IntUnaryOperator place, EventCounts kept) {
    for (int number = 0; number < hits.places.size(); number++) {
      if (hits.hasSeen(number) && hits.samples(number) > 0) {
        int own = place.applyAsInt(number);
        kept.hits.add(own, EventCounts.SAMPLES, hits.samples(number));
        long weight = hits.weight(number);
        kept.hits.add(own, EventCounts.WEIGHT, weight < 0 ? Long.MAX_VALUE : weight);
      }
    }
    EventCounts.addPairs(hits.branches, place, kept.branches);
    EventCounts.addPairs(hits.runs, place, kept.runs);
  }
}

package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.JitFunction;
import dev.footfall.internal.jitdump.LiveCode;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replays one dump's events into a code image. */
final class DumpLoader {
  private final FoundDump found;
  private final JitTraces traces;
  private final CodeImageBuilder image;
  private final boolean separateTiers;
  private final boolean tracksPlaces;
  private final Map<String, Integer> compilations = new HashMap<>();
  private final Map<JitFunction, Mapping> places = new HashMap<>();

  DumpLoader(FoundDump found, JitTraces traces, CodeImageBuilder image, boolean separateTiers) {
    this.found = found;
    this.traces = traces;
    this.image = image;
    this.separateTiers = separateTiers;
    tracksPlaces = found.dump().movesOrUnloads();
  }

  void load(List<CodeEvent> events) {
    DumpTiming timing = found.timing();
    if (timing == null) {
      for (CodeEvent event : events) {
        if (!(event instanceof CodeEvent.Unloaded)) {
          image.loadUndated(pidOf(event), place(event));
        }
      }
    } else if (timing.isExact()) {
      for (CodeEvent event : events) {
        long time = timing.convert(event.time());
        apply(event, time, time);
      }
    } else {
      loadWithinWindows(events, timing);
    }
  }

  /**
   * Each event happened somewhere in a window. A sample proves that code was there, so code comes
   * as early and goes as late as it can have. Only where two functions may have had an address in
   * one window is the change put at a best guess: the events of one second are spread over it.
   */
  private void loadWithinWindows(List<CodeEvent> events, DumpTiming timing) {
    long notBefore = found.markerTime() > 0 ? found.markerTime() : found.process().earliestCode();
    LiveCode lastOwners = new LiveCode();
    Map<LiveCode.Placed, Long> goneBy = new HashMap<>();
    for (int first = 0, end; first < events.size(); first = end) {
      long time = events.get(first).time();
      end = first + 1;
      while (end < events.size() && events.get(end).time() == time) {
        end++;
      }
      long earliest = Math.max(notBefore, timing.earliest(time));
      long latest = Math.max(earliest, timing.latest(time));
      long from = Math.max(notBefore, timing.convert(time));
      long until = Math.min(found.process().ended(), timing.convert(time) + timing.grain());
      long step = Math.max(0, until - from) / (end - first + 1);
      for (int i = first; i < end; i++) {
        CodeEvent event = events.get(i);
        if (!(event instanceof CodeEvent.Loaded)) {
          long left = event instanceof CodeEvent.Moved moved ? moved.from() : event.address();
          goneBy.put(new LiveCode.Placed(left, event.function()), latest);
        }
        boolean contested =
            !(event instanceof CodeEvent.Unloaded)
                && lastOwners.put(event.address(), event.function()).stream()
                    .anyMatch(owner -> goneBy.getOrDefault(owner, Long.MAX_VALUE) > earliest);
        apply(event, latest, contested ? from + step * (i - first + 1) : earliest);
      }
    }
  }

  private void apply(CodeEvent event, long leaves, long arrives) {
    Mapping old = event instanceof CodeEvent.Loaded ? null : places.get(event.function());
    if (event instanceof CodeEvent.Unloaded) {
      if (old != null) {
        image.unload(pidOf(event), leaves, old);
      }
      return;
    }
    Mapping next = place(event);
    if (old != null) {
      // A late unload must not take the part of the new place that overlaps the old.
      boolean overlaps = next.start() < old.end() && old.start() < next.end();
      image.unload(pidOf(event), overlaps ? arrives : leaves, old);
    }
    image.load(pidOf(event), arrives, next);
  }

  private Mapping place(CodeEvent event) {
    JitFunction function = event.function();
    Mapping old = event instanceof CodeEvent.Loaded ? null : places.get(function);
    Mapping mapping =
        Mapping.ofCode(
            event.address(),
            function.size(),
            old != null
                ? old.object()
                : new GeneratedCode(found.dump().name(), nameOf(function), function));
    if (tracksPlaces) {
      places.put(function, mapping);
    }
    return mapping;
  }

  /** Where a name has no mark of its tier, later compilations are told apart as name@2, name@3. */
  private String nameOf(JitFunction function) {
    String merged = Runtimes.withoutTier(function.name());
    if (!separateTiers) {
      return merged;
    }
    int number = merged.equals(function.name()) ? compilations.merge(merged, 1, Integer::sum) : 1;
    return number == 1 ? function.name() : merged + '@' + number;
  }

  /** A forked child may go on writing to its parent's dump, under its own id. */
  private int pidOf(CodeEvent event) {
    int writer = found.process().pid;
    int claimed = event.function().load().pid();
    if (claimed == writer || found.dump().header().pid() != writer) {
      return writer;
    }
    JitProcess child = traces.processes.get(claimed);
    return child != null && child.parent != null ? claimed : writer;
  }
}

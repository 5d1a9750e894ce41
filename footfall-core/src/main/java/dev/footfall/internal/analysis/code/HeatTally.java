package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.footfall.internal.analysis.code.RecordedCode.Spot;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Picks out of a recording's counts those of one listing's instructions. */
final class HeatTally {
  private final Listing listing;
  private final RecordedCode code;
  private final Hits hits;
  private final Map<Integer, Spot> spots;
  private final NavigableSet<Long> instructions = new TreeSet<>(Long::compareUnsigned);
  private final Map<Long, String> labels = new HashMap<>();

  HeatTally(Listing listing, RecordedCode code, Hits hits, Map<Integer, Spot> spots) {
    this.listing = listing;
    this.code = code;
    this.hits = hits;
    this.spots = spots;
    for (Listing.ListedBlock block : listing.blocks()) {
      labels.put(block.block().address(), block.label());
      block.instructions().forEach(instruction -> instructions.add(instruction.address()));
    }
  }

  Heat finish(String event) {
    Map<Long, Long> weights = new HashMap<>();
    long samples = 0;
    long recordedWeight = 0;
    for (IntLongCursor place : hits.weights) {
      Long instruction = instructionAt(place.key);
      recordedWeight += place.value;
      if (instruction != null) {
        weights.merge(instruction, place.value, Long::sum);
        samples += hits.samples.get(place.key);
      }
    }
    return new Heat(event, samples, recordedWeight, weights, executions(), branches());
  }

  private Map<Long, Long> executions() {
    Map<Long, Long> executions = new HashMap<>();
    for (PairCounts.Entry run : hits.runs.sorted()) {
      Long first = instructionAt((int) run.first());
      Long last = instructionAt((int) run.second());
      boolean straight =
          first != null
              && last != null
              && Long.compareUnsigned(first, last) <= 0
              && listing.graph().partOf(first).contains(last);
      if (straight) {
        instructions
            .subSet(first, true, last, true)
            .forEach(address -> executions.merge(address, run.count(), Long::sum));
      }
    }
    return executions;
  }

  private Map<Long, List<Heat.Taken>> branches() {
    Map<Long, Map<String, Long>> counts = new HashMap<>();
    for (PairCounts.Entry branch : hits.branches.sorted()) {
      Long source = instructionAt((int) branch.first());
      if (source != null) {
        counts
            .computeIfAbsent(source, _ -> new TreeMap<>())
            .merge(nameOf(spots.get((int) branch.second())), branch.count(), Long::sum);
      }
    }
    Map<Long, List<Heat.Taken>> branches = new HashMap<>();
    counts.forEach((source, targets) -> {
      List<Heat.Taken> taken = new ArrayList<>();
      targets.forEach((target, count) -> taken.add(new Heat.Taken(target, count)));
      taken.sort(Comparator.comparingLong(Heat.Taken::count).reversed());
      branches.put(source, taken);
    });
    return branches;
  }

  private String nameOf(@Nullable Spot target) {
    if (target == null) {
      return "[unknown]";
    }
    boolean isBlock = target.code() == code && target.address() != listing.function().address();
    String label = isBlock ? labels.get(target.address()) : null;
    Function function = target.code().space().functionAt(target.address());
    return label != null
        ? label
        : function == null ? "[unknown]" : Demangler.functionName(function.name());
  }

  /** The listing's instruction that covers a place, if one does. */
  private @Nullable Long instructionAt(int place) {
    Spot spot = spots.get(place);
    if (spot == null || spot.code() != code || listing.graph().partAt(spot.address()) == null) {
      return null;
    }
    return instructions.floor(spot.address());
  }
}

package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.footfall.internal.analysis.code.RecordedCode.Spot;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Picks out of a recording's counts those of one listing's instructions. */
final class HeatTally {
  private final Listing listing;
  private final RecordedCode code;
  private final Hits hits;
  private final IntObjectMap<Spot> spots;

  /** Their addresses, in ascending order. */
  private final long[] instructions;

  private final Map<Long, String> labels = new HashMap<>();

  /** The instruction that covers each place in the function. */
  private final IntLongHashMap instructionByPlace = new IntLongHashMap();

  HeatTally(Listing listing, RecordedCode code, Hits hits, IntObjectMap<Spot> spots) {
    this.listing = listing;
    this.code = code;
    this.hits = hits;
    this.spots = spots;
    LongArrayList addresses = new LongArrayList();
    for (Listing.ListedBlock block : listing.blocks()) {
      labels.put(block.block().address(), block.label());
      block.instructions().forEach(instruction -> addresses.add(instruction.address()));
    }
    int[] order = RangeIndex.ascending(addresses);
    instructions = new long[order.length];
    Arrays.setAll(instructions, i -> addresses.get(order[i]));
    listing.graph().parts().forEach(this::coverPlaces);
  }

  Heat finish(String event) {
    Map<Long, Long> weights = new HashMap<>();
    long samples = 0;
    for (IntLongCursor place : instructionByPlace) {
      if (hits.samples(place.key) > 0) {
        weights.merge(place.value, hits.weight(place.key), Long::sum);
        samples += hits.samples(place.key);
      }
    }
    return new Heat(event, samples, hits.totalWeight(), weights, executions(), branches());
  }

  private void coverPlaces(CodePart part) {
    code.placesIn(part)
        .forEach((address, places) -> {
          int index = indexOf(address);
          for (int i = 0; index >= 0 && i < places.size(); i++) {
            instructionByPlace.put(places.get(i), instructions[index]);
          }
        });
  }

  /** Of the last instruction that starts at or before an address, or -1. */
  private int indexOf(long address) {
    return RangeIndex.floor(instructions, 0, instructions.length, address);
  }

  /** The pairs whose first place is in the function. */
  private List<PairCounts.Entry> startingHere(PairCounts pairs) {
    List<PairCounts.Entry> entries = new ArrayList<>();
    pairs.forEach((first, second, count) -> {
      if (instructionByPlace.containsKey((int) first)) {
        entries.add(new PairCounts.Entry(first, second, count));
      }
    });
    return entries;
  }

  private Map<Long, Long> executions() {
    Map<Long, Long> executions = new HashMap<>();
    for (PairCounts.Entry run : startingHere(hits.runs)) {
      long first = instructionByPlace.get((int) run.first());
      long last = instructionByPlace.get((int) run.second());
      boolean straight =
          instructionByPlace.containsKey((int) run.second())
              && Long.compareUnsigned(first, last) <= 0
              && listing.graph().partOf(first).contains(last);
      if (straight) {
        for (int i = indexOf(first), end = indexOf(last); i <= end; i++) {
          executions.merge(instructions[i], run.count(), Long::sum);
        }
      }
    }
    return executions;
  }

  private Map<Long, List<Heat.Taken>> branches() {
    Map<Long, Map<String, Long>> counts = new HashMap<>();
    for (PairCounts.Entry branch : startingHere(hits.branches)) {
      long source = instructionByPlace.get((int) branch.first());
      counts
          .computeIfAbsent(source, _ -> new TreeMap<>())
          .merge(nameOf(spots.get((int) branch.second())), branch.count(), Long::sum);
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
}

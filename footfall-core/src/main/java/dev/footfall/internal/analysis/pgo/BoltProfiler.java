package dev.footfall.internal.analysis.pgo;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.model.branches.BoltProfile;
import dev.footfall.internal.model.branches.BoltProfile.Place;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns counts into the edges of BOLT's control-flow graphs. */
final class BoltProfiler {
  private static final Place OUTSIDE = new Place("", 0);

  private final ProfiledBinary target;
  private final CodeSpace space;
  private final BoltNames names;
  private final Map<Symbol, LongArrayList> jumpTargets = new HashMap<>();
  private final Map<Symbol, Blocks> blocks = new HashMap<>();
  private final PairCounts edges = new PairCounts();

  BoltProfiler(ProfiledBinary target, CodeSpace space) {
    this.space = space;
    this.target = target;
    this.names = new BoltNames(target.binary());
  }

  BoltProfile ofHits(PairCounts hits) {
    List<BoltProfile.Hit> placed = new ArrayList<>();
    for (PairCounts.Entry hit : hits.sorted()) {
      Place place = placeOf(hit.first());
      if (!place.equals(OUTSIDE)) {
        placed.add(new BoltProfile.Hit(place, hit.count()));
      }
    }
    return new BoltProfile(List.of(), placed);
  }

  BoltProfile ofBranches(BranchCounts counts) {
    counts.branches().forEach(this::addBranch);
    counts.ranges().forEach(this::addFallThroughs);
    List<BoltProfile.Edge> placed = new ArrayList<>();
    for (PairCounts.Entry edge : edges.sorted()) {
      Place from = placeOf(edge.first());
      Place to = placeOf(edge.second());
      if (!from.equals(OUTSIDE) || !to.equals(OUTSIDE)) {
        long mispredictions = counts.mispredictions().get(edge.first(), edge.second());
        placed.add(new BoltProfile.Edge(from, to, mispredictions, edge.count()));
      }
    }
    return new BoltProfile(placed, List.of());
  }

  private void addBranch(long from, long to, long count) {
    Flow flow = target.code().flowAt(from);
    if (flow == Flow.RETURN) {
      return;
    }
    edges.add(from, to, count);
    Symbol function = flow == Flow.INDIRECT_JUMP ? target.binary().functionAt(to) : null;
    if (function != null) {
      jumpTargets.computeIfAbsent(function, _ -> new LongArrayList()).add(to);
    }
  }

  /** A range passes from each of its blocks into the next. */
  private void addFallThroughs(long first, long last, long count) {
    Symbol function = target.binary().functionAt(first);
    if (function == null || !function.contains(first) || !function.contains(last)) {
      return;
    }
    Blocks graph =
        blocks.computeIfAbsent(
            function,
            _ ->
                new Blocks(
                    space,
                    function,
                    jumpTargets.getOrDefault(function, new LongArrayList()).toArray()));
    for (int block = graph.at(first), end = graph.at(last); block < end; block++) {
      edges.add(lastOf(graph, block), graph.end(block), count);
    }
  }

  private long lastOf(Blocks graph, int block) {
    long address = graph.end(block) - 1;
    while (address != graph.start(block) && !target.code().isInstruction(address)) {
      address--;
    }
    return address;
  }

  private Place placeOf(long address) {
    Symbol function = target.binary().functionAt(address);
    String name = function == null ? "" : names.of(function);
    return function == null || name.isEmpty()
        ? OUTSIDE
        : new Place(name, address - function.address());
  }
}

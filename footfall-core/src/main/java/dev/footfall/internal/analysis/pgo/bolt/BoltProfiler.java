package dev.footfall.internal.analysis.pgo.bolt;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.pgo.binary.Blocks;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.elf.BoltAddressTable;
import dev.footfall.internal.elf.BoltAddressTable.Fragment;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns counts into the edges of BOLT's control-flow graphs. BOLT cannot rewrite its own output, so
 * counts taken there are moved back to the binary that it started from.
 */
public final class BoltProfiler {
  private static final Place OUTSIDE = new Place("", 0);

  private final ProfiledBinary target;
  private final CodeSpace space;
  private final BoltNames names;
  private final @Nullable BoltAddressTable table;
  private final Map<Symbol, LongArrayList> jumpTargets = new HashMap<>();
  private final Map<Symbol, Blocks> blocks = new HashMap<>();
  private final PairCounts edges = new PairCounts();

  public BoltProfiler(ProfiledBinary target, CodeSpace space) {
    this.space = space;
    this.target = target;
    table = addressTableOf(target);
    names = new BoltNames(target.binary(), table != null);
  }

  /** Null unless BOLT rewrote the binary. Fails if it did, and the counts cannot be moved back. */
  public static @Nullable BoltAddressTable addressTableOf(ProfiledBinary target) {
    if (!BoltAddressTable.isRewritten(target.binary().elf())) {
      return null;
    }
    String problem = "has no table of its old addresses";
    try {
      BoltAddressTable found = BoltAddressTable.of(target.binary().elf());
      if (found != null) {
        return found;
      }
    } catch (FootfallException e) {
      problem = "its table of old addresses cannot be read (" + e.getMessage() + ")";
    }
    throw target.failure(
        "was rewritten by BOLT, and "
            + problem
            + "; record the binary from before BOLT, or rewrite that with --enable-bat"
            + " (BOLT 19 or later) and record the result");
  }

  public BoltProfile ofHits(PairCounts hits) {
    List<BoltProfile.Hit> placed = new ArrayList<>();
    for (PairCounts.Entry hit : hits.sorted()) {
      Place place = placeOf(hit.first(), false);
      if (!place.equals(OUTSIDE)) {
        placed.add(new BoltProfile.Hit(place, hit.count()));
      }
    }
    return new BoltProfile(List.of(), placed, table != null);
  }

  public BoltProfile ofBranches(BranchCounts counts) {
    counts.branches().forEach(this::addBranch);
    counts.ranges().forEach(this::addFallThroughs);
    List<BoltProfile.Edge> placed = new ArrayList<>();
    for (PairCounts.Entry edge : edges.sorted()) {
      Place from = placeOf(edge.first(), true);
      Place to = placeOf(edge.second(), false);
      if (!from.equals(OUTSIDE) || !to.equals(OUTSIDE)) {
        long mispredictions = counts.mispredictions().get(edge.first(), edge.second());
        placed.add(new BoltProfile.Edge(from, to, mispredictions, edge.count()));
      }
    }
    return new BoltProfile(placed, List.of(), table != null);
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
    Fragment moved = fragmentOf(function);
    if (moved != null) {
      long[] starts = moved.blocks(first, last);
      for (int i = 1; i < starts.length; i++) {
        edges.add(starts[i - 1], starts[i], count);
      }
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

  private @Nullable Fragment fragmentOf(Symbol function) {
    return table == null ? null : table.fragmentAt(function.address());
  }

  private Place placeOf(long address, boolean isBranch) {
    Symbol function = target.binary().functionAt(address);
    if (function == null) {
      return OUTSIDE;
    }
    long offset = address - function.address();
    Fragment moved = fragmentOf(function);
    if (moved != null) {
      offset = isBranch ? moved.oldOffsetOfBranch(address) : moved.oldOffset(address);
      function = Objects.requireNonNullElse(target.binary().functionAt(moved.function()), function);
    }
    String name = names.of(function);
    return name.isEmpty() ? OUTSIDE : new Place(name, offset);
  }
}

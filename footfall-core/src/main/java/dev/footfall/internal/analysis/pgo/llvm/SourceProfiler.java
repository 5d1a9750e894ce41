package dev.footfall.internal.analysis.pgo.llvm;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.pgo.binary.Addresses;
import dev.footfall.internal.analysis.pgo.binary.Coverage;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.pgo.binary.VtableLoad;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Charges the counts of addresses to source positions. For LLVM, the rules are llvm-profgen's. */
final class SourceProfiler {
  private final ProfiledBinary target;
  private final Dwarf dwarf;
  private final Dialect dialect;
  private final BranchCounts counts;
  private final long[] unsampled;
  private final int threads;
  private final FunctionsByName table;

  /** The functions at {@code unsampled} get counts of 0 even if they never ran. */
  SourceProfiler(
      ProfiledBinary target,
      Dwarf dwarf,
      Dialect dialect,
      BranchCounts counts,
      long[] unsampled,
      int threads) {
    this.unsampled = unsampled;
    this.target = target;
    this.dwarf = dwarf;
    this.dialect = dialect;
    this.counts = counts;
    this.threads = threads;
    LongArrayList reached = LongArrayList.from(unsampled);
    counts.ranges().forEach((first, _, _) -> reached.add(first));
    counts.branches().forEach((_, to, _) -> reached.add(to));
    table = new FunctionsByName(dwarf, Addresses.ascending(reached), threads);
  }

  SourceProfile profile(List<VtableLoad> loads) {
    SourceTree tree = countLines();
    countCalls(tree);
    boolean hasVtables = false;
    for (VtableLoad load : loads) {
      Site site = tree.siteAt(load.instruction());
      if (site != null) {
        site.addVtable(load.vtable(), load.count());
        hasVtables = true;
      }
    }
    tree.functions().forEach(FunctionCounts::raiseToCalls);
    return SourceProfile.of(tree.functions(), dialect == Dialect.LLVM_FLOW_SENSITIVE, hasVtables);
  }

  private SourceTree countLines() {
    Coverage coverage = new Coverage(counts.ranges());
    List<AddressRange> pieces = codeToCount();
    List<SourceTree> trees =
        Parallel.accumulate(
            threads,
            pieces.size(),
            () -> new SourceTree(dwarf, dialect),
            (tree, i) -> tree.addCode(pieces.get(i), target.code(), coverage));
    trees.subList(1, trees.size()).forEach(trees.getFirst()::absorb);
    return trees.getFirst();
  }

  /**
   * What ran, and the rest of each function that ran: a compiler takes 0 to mean cold, and a
   * missing count to mean unknown. No two pieces overlap.
   */
  private List<AddressRange> codeToCount() {
    List<AddressRange> ranges = new ArrayList<>();
    LongArrayList starts = LongArrayList.from(unsampled);
    counts
        .ranges()
        .forEach((first, last, _) -> {
          starts.add(first);
          ranges.add(new AddressRange(first, last + 1));
        });
    Set<String> seen = new HashSet<>();
    for (long start : starts.toArray()) {
      FunctionsByName.Entry function = table.at(start);
      if (function != null && seen.add(function.name())) {
        ranges.addAll(function.ranges());
      }
    }
    ranges.sort((a, b) -> Long.compareUnsigned(a.start(), b.start()));
    List<AddressRange> pieces = new ArrayList<>();
    for (AddressRange range : ranges) {
      AddressRange last = pieces.isEmpty() ? null : pieces.getLast();
      if (last == null || Long.compareUnsigned(range.start(), last.end()) >= 0) {
        pieces.add(range);
      } else if (Long.compareUnsigned(range.end(), last.end()) > 0) {
        pieces.set(pieces.size() - 1, new AddressRange(last.start(), range.end()));
      }
    }
    return pieces;
  }

  private void countCalls(SourceTree tree) {
    counts
        .branches()
        .forEach((from, to, count) -> {
          String callee = table.calleeAt(to, target.code(), dialect);
          if (callee == null) {
            return;
          }
          Site site = from == BranchCounts.EXTERNAL ? null : tree.siteAt(from);
          if (site != null) {
            site.addTarget(callee, count);
          }
          if (!dialect.isAmbiguous(callee)) {
            tree.function(callee).addEntries(count);
          }
        });
  }
}

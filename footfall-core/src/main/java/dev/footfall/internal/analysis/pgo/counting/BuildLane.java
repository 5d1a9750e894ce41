package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import dev.footfall.internal.analysis.merged.BuildCounts;
import dev.footfall.internal.analysis.merged.BuildKey;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.tables.PairCounts;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One binary's share of what a {@link BuildCounter} counts, in file offsets. */
final class BuildLane {
  final BuildKey build;
  final CodeObject object;
  final BuildCounts counts = new BuildCounts();
  final PairCounts hits = new PairCounts();

  private final BuildWalkers walkers;
  private @Nullable BranchTally all;
  private @Nullable Callers byKernel;
  private @Nullable Callers unwound;

  BuildLane(BuildKey build, CodeObject object, BuildWalkers walkers) {
    this.build = build;
    this.object = object;
    this.walkers = walkers;
  }

  /** The entries have offsets in this binary, and are external elsewhere. */
  void addBranches(long[] entries, int count, long times, boolean toFirstHalf) {
    all = all != null ? all : new BranchTally();
    all.deal(toFirstHalf);
    all.addStack(entries, count, times);
  }

  Callers callers(boolean isUnwound) {
    if (isUnwound) {
      unwound = unwound != null ? unwound : new Callers(counts.unwound, true);
      return unwound;
    }
    byKernel = byKernel != null ? byKernel : new Callers(counts.byKernel, false);
    return byKernel;
  }

  /** What was counted, with the samples that have no branches only if those are {@code wanted}. */
  BuildCounts finish(boolean wantsHits) {
    if (wantsHits) {
      counts.hits.addAll(hits);
    }
    if (all != null) {
      counts.branches.addAll(all.counts());
      counts.firstHalf.addAll(all.firstHalf());
    }
    Stream.of(byKernel, unwound).filter(Objects::nonNull).forEach(Callers::finish);
    return counts;
  }

  /** The samples that came with one kind of call chain. */
  final class Callers {
    private final BuildCounts.Chained result;
    private final @Nullable ProfiledBinary code;
    private final @Nullable ContextWalker walker;
    private final @Nullable BranchTally tally;

    private Callers(BuildCounts.Chained result, boolean isUnwound) {
      this.result = result;
      code = walkers.codeOf(build, object, isUnwound);
      walker = code == null ? null : new ContextWalker(code);
      tally = code == null ? null : new BranchTally();
    }

    /** It overwrites both arrays. {@code isExact} is whether the chain holds at any instruction. */
    void add(long[] chain, int depth, long[] entries, int count, long times, boolean isExact) {
      if (code == null || walker == null || tally == null) {
        result.unwalked++;
        return;
      }
      tally.addStack(entries, count, times);
      for (int at = 0; at < count * Sample.BRANCH_WORDS; at += Sample.BRANCH_WORDS) {
        entries[at] = linked(code.binary(), entries[at]);
        entries[at + 1] = linked(code.binary(), entries[at + 1]);
      }
      for (int level = 0; level < depth; level++) {
        chain[level] = linked(code.binary(), chain[level]);
      }
      if (isExact || !walker.isUnframed(chain[0])) {
        walker.add(chain, depth, entries, count, times);
      }
    }

    private void finish() {
      if (walker != null && tally != null) {
        result.branches.addAll(tally.counts());
        walker.drainInto(result.contexts);
      }
    }
  }

  static long linked(Binary binary, long offset) {
    long address = offset == EXTERNAL ? -1 : binary.linkAddress(offset);
    return address == -1 ? EXTERNAL : address;
  }
}

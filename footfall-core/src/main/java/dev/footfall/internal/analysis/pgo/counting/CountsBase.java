package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.tables.PairCounts;
import java.util.List;

/** What the addresses in a text of counts start from. The text itself does not say. */
public enum CountsBase {
  LINK_TIME,
  /**
   * Offsets from {@link ProfiledBinary#offsetBase}, which is what llvm-profgen writes by default.
   */
  OFFSETS,
  /** Link-time addresses, unless offsets fit the code better. */
  LIKELY_LINK_TIME,
  /** Offsets, unless link-time addresses fit the code better. */
  LIKELY_OFFSETS;

  private static final int PAIRS_TO_TRY = 100;

  /** What to add to the addresses in {@code counts}. */
  long shiftFor(BranchCounts counts, long base, ProfiledBinary target) {
    return switch (this) {
      case LINK_TIME -> 0;
      case OFFSETS -> base;
      case LIKELY_LINK_TIME -> fit(counts, base, target) > fit(counts, 0, target) ? base : 0;
      case LIKELY_OFFSETS -> fit(counts, 0, target) > fit(counts, base, target) ? 0 : base;
    };
  }

  /** How many of a selection of the ranges and branches make sense. */
  private static int fit(BranchCounts counts, long shift, ProfiledBinary target) {
    CodeMap code = target.code();
    return matches(counts.ranges(), (first, last) -> code.isStraight(first + shift, last + shift))
        + matches(
            counts.branches(),
            (from, to) ->
                code.isInstruction(to + shift) && code.flowAt(from + shift) != Flow.PLAIN);
  }

  private static int matches(PairCounts pairs, PairTest test) {
    List<PairCounts.Entry> sorted = pairs.sorted();
    int matches = 0;
    for (int i = 0; i < sorted.size(); i += Math.ceilDiv(sorted.size(), PAIRS_TO_TRY)) {
      matches += test.holds(sorted.get(i).first(), sorted.get(i).second()) ? 1 : 0;
    }
    return matches;
  }

  @FunctionalInterface
  private interface PairTest {
    boolean holds(long first, long second);
  }
}

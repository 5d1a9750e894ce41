package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.tables.PairCounts;
import java.util.function.LongPredicate;

/** Holds sampled branches against the code. Hardware repeats, loses and garbles records. */
public final class BranchCheck {
  private BranchCheck() {}

  /** Adds what can have happened to {@code checked}, and counts the rest as bogus. */
  static void copy(BranchCounts sampled, CodeMap code, BinaryCounts checked) {
    sampled
        .ranges()
        .forEach((first, last, count) -> {
          if (code.isStraight(first, last)) {
            checked.branches.addRange(first, last, count);
          } else if (code.isInstruction(first) && code.isInstruction(last)) {
            checked.bogusRecords = PairCounts.sum(checked.bogusRecords, count);
          }
        });
    copyBranches(sampled, code, checked);
  }

  /** As {@link #copy}, for ranges that were checked before: they only have to lie in the code. */
  static void copyWithin(BranchCounts written, CodeMap code, BinaryCounts checked) {
    written
        .ranges()
        .forEach((first, last, count) -> {
          boolean fits =
              code.isInstruction(first)
                  && code.contains(last)
                  && Long.compareUnsigned(first, last) <= 0;
          tally(checked, fits, count);
          checked.branches.addRange(first, last, fits ? count : 0);
        });
    copyBranches(written, code, checked);
  }

  static void copyHits(PairCounts hits, CodeMap code, BinaryCounts checked) {
    hits.forEach((address, _, count) -> {
      boolean fits = code.isInstruction(address);
      tally(checked, fits, count);
      checked.hits.add(address, 0, fits ? count : 0);
      checked.drop(BinaryCounts.Drop.MISFIT, fits ? 0 : count);
    });
  }

  private static void copyBranches(BranchCounts sampled, CodeMap code, BinaryCounts checked) {
    LongPredicate isBogus = address -> address != EXTERNAL && !code.isInstruction(address);
    sampled
        .branches()
        .forEach(
            (from, to, count) -> tally(checked, !isBogus.test(from) && !isBogus.test(to), count));
    copyBranches(sampled, isBogus, checked.branches);
  }

  private static void tally(BinaryCounts counts, boolean fits, long count) {
    counts.checked = PairCounts.sum(counts.checked, count);
    if (!fits) {
      counts.misplaced = PairCounts.sum(counts.misplaced, count);
      counts.bogusRecords = PairCounts.sum(counts.bogusRecords, count);
    }
  }

  /** The counts with the PLT taken as outside the binary, which is how compilers see it. */
  public static BranchCounts withoutStubs(BranchCounts counts, CodeMap code) {
    BranchCounts result = new BranchCounts();
    counts
        .ranges()
        .forEach((first, last, count) -> {
          if (!code.isStub(first) && !code.isStub(last)) {
            result.addRange(first, last, count);
          }
        });
    copyBranches(counts, code::isStub, result);
    return result;
  }

  private static void copyBranches(BranchCounts from, LongPredicate isOutside, BranchCounts to) {
    copyEnds(from.branches(), isOutside, to.branches());
    copyEnds(from.mispredictions(), isOutside, to.mispredictions());
  }

  private static void copyEnds(PairCounts pairs, LongPredicate isOutside, PairCounts result) {
    pairs.forEach((source, destination, count) -> {
      long from = isOutside.test(source) ? EXTERNAL : source;
      long to = isOutside.test(destination) ? EXTERNAL : destination;
      if (from != EXTERNAL || to != EXTERNAL) {
        result.add(from, to, count);
      }
    });
  }
}

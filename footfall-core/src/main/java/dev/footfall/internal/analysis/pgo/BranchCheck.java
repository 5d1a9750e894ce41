package dev.footfall.internal.analysis.pgo;

import static dev.footfall.internal.model.BranchCounts.EXTERNAL;

import dev.footfall.internal.model.BranchCounts;
import dev.footfall.internal.model.PairCounts;
import java.util.function.LongPredicate;

/** Holds sampled branches against the code. Hardware repeats, loses and garbles records. */
final class BranchCheck {
  private BranchCheck() {}

  /** Adds what can have happened to {@code checked}, and counts the rest as bogus. */
  static void copy(BranchCounts sampled, CodeMap code, Counts checked) {
    sampled
        .ranges()
        .forEach(
            (first, last, count) -> {
              if (code.isStraight(first, last)) {
                checked.branches.addRange(first, last, count);
              } else if (code.isInstruction(first) && code.isInstruction(last)) {
                checked.bogusRecords = PairCounts.sum(checked.bogusRecords, count);
              }
            });
    LongPredicate isBogus = address -> address != EXTERNAL && !code.isInstruction(address);
    sampled
        .branches()
        .forEach(
            (from, to, count) -> {
              if (isBogus.test(from) || isBogus.test(to)) {
                checked.bogusRecords = PairCounts.sum(checked.bogusRecords, count);
              }
            });
    copyBranches(sampled, isBogus, checked.branches);
  }

  /** The counts with the PLT taken as outside the binary, which is how compilers see it. */
  static BranchCounts withoutStubs(BranchCounts counts, CodeMap code) {
    BranchCounts result = new BranchCounts();
    counts
        .ranges()
        .forEach(
            (first, last, count) -> {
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
    pairs.forEach(
        (source, destination, count) -> {
          long from = isOutside.test(source) ? EXTERNAL : source;
          long to = isOutside.test(destination) ? EXTERNAL : destination;
          if (from != EXTERNAL || to != EXTERNAL) {
            result.add(from, to, count);
          }
        });
  }
}

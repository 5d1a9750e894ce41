package dev.footfall.internal.export.pgo;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.tables.PairCounts;
import java.util.Arrays;

/** The distribution of a profile's counts, from which LLVM tells what is hot and what is cold. */
final class LlvmSummary {
  private static final int MILLION = 1_000_000;

  /** The shares of the whole, in millionths, for which LLVM asks the smallest count needed. */
  private static final int[] CUTOFFS = {
    10_000, 100_000, 200_000, 300_000, 400_000, 500_000, 600_000, 700_000, 800_000, 900_000,
    950_000, 990_000, 999_000, 999_900, 999_990, 999_999
  };

  private LlvmSummary() {}

  static ByteSink encode(SourceProfile profile) {
    long[] counts = ascendingCounts(profile);
    long total = 0;
    for (long count : counts) {
      total = PairCounts.sum(total, count);
    }
    long mostEntries = 0;
    for (FunctionCounts function : profile.functions()) {
      mostEntries = Math.max(mostEntries, function.entries());
    }
    ByteSink out = new ByteSink().uleb128(total);
    out.uleb128(counts.length == 0 ? 0 : counts[counts.length - 1]).uleb128(mostEntries);
    out.uleb128(counts.length).uleb128(profile.functions().size()).uleb128(CUTOFFS.length);
    int next = counts.length - 1;
    long covered = 0;
    long smallest = 0;
    for (int cutoff : CUTOFFS) {
      long wanted = total / MILLION * cutoff + total % MILLION * cutoff / MILLION;
      while (next >= 0 && (covered < wanted || (covered > 0 && counts[next] == smallest))) {
        smallest = counts[next--];
        covered = PairCounts.sum(covered, smallest);
      }
      out.uleb128(cutoff).uleb128(smallest).uleb128(counts.length - 1L - next);
    }
    return out;
  }

  private static long[] ascendingCounts(SourceProfile profile) {
    LongArrayList counts = new LongArrayList();
    profile.forEachInstance(function -> {
      for (FunctionCounts.Site site : function.sites()) {
        if (site.hasCount()) {
          counts.add(site.count());
        }
      }
    });
    long[] sorted = counts.toArray();
    Arrays.sort(sorted);
    return sorted;
  }
}

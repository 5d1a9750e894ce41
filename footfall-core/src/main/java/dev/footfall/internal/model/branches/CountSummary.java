package dev.footfall.internal.model.branches;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The distribution of a profile's counts, from which a compiler tells what is hot and what is cold.
 *
 * @param counts how many positions have a count
 */
public record CountSummary(
    long total, long largest, long mostEntries, int counts, int functions, List<Cutoff> cutoffs) {
  /** It takes the {@code needed} largest counts, down to {@code smallest}, to reach this share. */
  public record Cutoff(int millionths, long smallest, int needed) {}

  private static final int MILLION = 1_000_000;
  private static final int[] SHARES = {
    10_000, 100_000, 200_000, 300_000, 400_000, 500_000, 600_000, 700_000, 800_000, 900_000,
    950_000, 990_000, 999_000, 999_900, 999_990, 999_999
  };

  /** Of functions and all that is inlined in them. */
  public static CountSummary of(Collection<FunctionCounts> functions) {
    long[] counts = ascendingCounts(functions);
    long total = 0;
    for (long count : counts) {
      total = PairCounts.sum(total, count);
    }
    long mostEntries = 0;
    for (FunctionCounts function : functions) {
      mostEntries = Math.max(mostEntries, function.entries());
    }
    List<Cutoff> cutoffs = new ArrayList<>();
    int next = counts.length - 1;
    long covered = 0;
    long smallest = 0;
    for (int share : SHARES) {
      long wanted = total / MILLION * share + total % MILLION * share / MILLION;
      while (next >= 0 && (covered < wanted || (covered > 0 && counts[next] == smallest))) {
        smallest = counts[next--];
        covered = PairCounts.sum(covered, smallest);
      }
      cutoffs.add(new Cutoff(share, smallest, counts.length - 1 - next));
    }
    long largest = counts.length == 0 ? 0 : counts[counts.length - 1];
    return new CountSummary(total, largest, mostEntries, counts.length, functions.size(), cutoffs);
  }

  /** As {@link #of}, once the contexts of each function are added up. */
  public static CountSummary ofContexts(Collection<FunctionCounts> contexts) {
    Map<String, FunctionCounts> merged = new HashMap<>();
    for (FunctionCounts context : contexts) {
      merged.computeIfAbsent(context.name(), FunctionCounts::new).addAll(context);
    }
    return of(merged.values());
  }

  /** The smallest count of the first cutoff that reaches a share. */
  public long smallestAt(int millionths) {
    for (Cutoff cutoff : cutoffs) {
      if (cutoff.millionths >= millionths) {
        return cutoff.smallest;
      }
    }
    return cutoffs.getLast().smallest;
  }

  private static long[] ascendingCounts(Collection<FunctionCounts> functions) {
    LongArrayList counts = new LongArrayList();
    for (FunctionCounts function : functions) {
      function.forEachInstance(instance -> {
        for (FunctionCounts.Site site : instance.sites()) {
          if (site.hasCount()) {
            counts.add(site.count());
          }
        }
      });
    }
    long[] sorted = counts.toArray();
    Arrays.sort(sorted);
    return sorted;
  }
}

package dev.footfall.internal.probe;

import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.model.ProbeSummary.Doubt;
import dev.footfall.internal.model.ProbeSummary.Latency;
import dev.footfall.internal.model.ProbeSummary.Share;
import dev.footfall.internal.probe.plan.Probe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts one probe's hits by function and by the values of their arguments. */
final class Tally {
  private static final int MAX_COMBINATIONS = 1 << 14;

  /**
   * One combination of values. Hits come CPU by CPU, so the first to arrive may not be the
   * earliest.
   */
  private static final class Count {
    long hits;
    long earliest = Long.MAX_VALUE;
  }

  private final Probe probe;
  private final Map<String, long[]> byFunction = new LinkedHashMap<>();
  private final Map<List<@Nullable Object>, Count> byArguments = new HashMap<>();
  private long beyondLimit;

  Tally(Probe probe) {
    this.probe = probe;
    probe.sites().forEach(site -> byFunction.put(site.function(), new long[1]));
  }

  void add(Hit hit) {
    byFunction.computeIfAbsent(hit.site().function(), _ -> new long[1])[0]++;
    // Every allocation has another address, and it is the report that makes sense of them.
    if (hit.arguments().isEmpty() || probe.role() == Probe.Role.ALLOCATION) {
      return;
    }
    Count count = byArguments.get(hit.arguments());
    if (count == null && byArguments.size() == MAX_COMBINATIONS) {
      beyondLimit++;
      return;
    }
    if (count == null) {
      count = new Count();
      byArguments.put(hit.arguments(), count);
    }
    count.hits++;
    count.earliest = Math.min(count.earliest, hit.time());
  }

  ProbeSummary summary(long hits, List<Doubt> doubts, @Nullable Latency latency) {
    List<Share> functions = new ArrayList<>();
    if (byFunction.size() > 1) {
      byFunction.forEach((function, count) -> functions.add(new Share(function, count[0])));
      functions.removeIf(share -> share.hits() == 0);
    }
    List<Share> arguments = new ArrayList<>();
    byArguments.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> each.getValue().earliest))
        .forEachOrdered(each ->
            arguments.add(new Share(Hit.describe(probe, each.getKey()), each.getValue().hits)));
    Comparator<Share> mostFirst = Comparator.comparingLong(Share::hits).reversed();
    functions.sort(mostFirst);
    arguments.sort(mostFirst);
    if (beyondLimit > 0) {
      arguments.add(new Share("(too many different values to count)", beyondLimit));
    }
    return new ProbeSummary(
        probe.shownAs(), probe.spec(), hits, doubts, functions, arguments, latency);
  }
}

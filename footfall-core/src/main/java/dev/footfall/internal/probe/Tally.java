package dev.footfall.internal.probe;

import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.model.ProbeSummary.Share;
import dev.footfall.internal.probe.plan.Probe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts one probe's hits by site and by the values of their arguments. */
final class Tally {
  private static final int MAX_COMBINATIONS = 1 << 14;

  private final Probe probe;
  private final long[] bySite;
  private final Map<List<@Nullable Object>, long[]> byArguments = new LinkedHashMap<>();
  private long beyondLimit;

  Tally(Probe probe) {
    this.probe = probe;
    bySite = new long[probe.sites().size()];
  }

  void add(Hit hit) {
    bySite[hit.siteIndex()]++;
    // Every allocation has another address, and it is the report that makes sense of them.
    if (hit.arguments().isEmpty() || probe.role() == Probe.Role.ALLOCATION) {
      return;
    }
    long[] count = byArguments.get(hit.arguments());
    if (count != null) {
      count[0]++;
    } else if (byArguments.size() < MAX_COMBINATIONS) {
      byArguments.put(hit.arguments(), new long[] {1});
    } else {
      beyondLimit++;
    }
  }

  ProbeSummary summary(long hits, @Nullable Histogram latency) {
    Map<String, Long> byFunction = new LinkedHashMap<>();
    for (int i = 0; i < bySite.length; i++) {
      byFunction.merge(probe.sites().get(i).function(), bySite[i], Long::sum);
    }
    List<Share> functions = new ArrayList<>();
    if (byFunction.size() > 1) {
      byFunction.forEach((function, count) -> functions.add(new Share(function, count)));
      functions.removeIf(share -> share.hits() == 0);
    }
    List<Share> arguments = new ArrayList<>();
    for (Map.Entry<List<@Nullable Object>, long[]> each : byArguments.entrySet()) {
      arguments.add(new Share(Hit.describe(probe, each.getKey()), each.getValue()[0]));
    }
    Comparator<Share> mostFirst = Comparator.comparingLong(Share::hits).reversed();
    functions.sort(mostFirst);
    arguments.sort(mostFirst);
    if (beyondLimit > 0) {
      arguments.add(new Share("(too many different values to count)", beyondLimit));
    }
    return new ProbeSummary(probe.name(), probe.spec(), hits, functions, arguments, latency);
  }
}

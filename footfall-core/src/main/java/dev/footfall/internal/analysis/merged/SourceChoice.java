package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.model.Glob;
import java.util.List;

/**
 * Which sources a merge takes. A source goes by when it started, so that ranges which meet share
 * none.
 *
 * @param hosts globs; empty for all
 * @param since in nanoseconds since 1970, and included
 * @param until not included
 */
public record SourceChoice(List<String> hosts, long since, long until) {
  public static final SourceChoice ALL =
      new SourceChoice(List.of(), Long.MIN_VALUE, Long.MAX_VALUE);

  /** How many of some sources are chosen. {@link #SOME} also stands for not knowing. */
  public enum Match {
    NONE,
    SOME,
    ALL
  }

  public Match test(Facts sources) {
    Match byHost = testHosts(sources.hosts);
    Match byTime = testTimes(sources);
    return byHost.compareTo(byTime) < 0 ? byHost : byTime;
  }

  public boolean asksForTime() {
    return since != ALL.since || until != ALL.until;
  }

  private Match testHosts(Few present) {
    if (hosts.isEmpty()) {
      return Match.ALL;
    }
    List<String> names = present.texts();
    long chosen =
        names.stream()
            .filter(name -> hosts.stream().anyMatch(glob -> Glob.matches(glob, name)))
            .count();
    if (present.hasMore() || (chosen > 0 && chosen < names.size())) {
      return Match.SOME;
    }
    return chosen == 0 ? Match.NONE : Match.ALL;
  }

  private Match testTimes(Facts sources) {
    if (!asksForTime()) {
      return Match.ALL;
    } else if (sources.firstStart == 0
        || sources.lastStart < since
        || sources.firstStart >= until) {
      return Match.NONE;
    }
    boolean isWithin = sources.firstStart >= since && sources.lastStart < until;
    return isWithin && sources.get(Facts.Total.UNDATED) == 0 ? Match.ALL : Match.SOME;
  }
}

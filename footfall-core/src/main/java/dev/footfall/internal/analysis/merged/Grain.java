package dev.footfall.internal.analysis.merged;

import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * What a merge keeps apart. Each grain joins whole parts of the one before, so the finest that fits
 * depends only on the sources, and not on the order or the groups in which they came.
 */
public enum Grain {
  SOURCE("source"),
  HOST_AND_HOUR("host and hour"),
  HOST_AND_DAY("host and day"),
  DAY("day"),
  WHOLE("nothing");

  static final long A_DAY = TimeUnit.DAYS.toNanos(1);
  private static final long AN_HOUR = TimeUnit.HOURS.toNanos(1);

  /** Equal for the parts that a grain joins. */
  record Key(long time, String host, long source) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      int order = Long.compare(time, other.time);
      order = order != 0 ? order : host.compareTo(other.host);
      return order != 0 ? order : Long.compare(source, other.source);
    }
  }

  private final String title;

  Grain(String title) {
    this.title = title;
  }

  /** For a part of this grain or a finer one. */
  Key keyOf(Part part) {
    long start = part.facts.firstStart;
    String host = Objects.requireNonNullElse(part.facts.onlyHost(), "");
    return switch (this) {
      case SOURCE -> new Key(start, host, part.ids.get(0));
      case HOST_AND_HOUR -> new Key(start / AN_HOUR, host, dated(start));
      case HOST_AND_DAY -> new Key(start / A_DAY, host, dated(start));
      case DAY -> new Key(start / A_DAY, "", dated(start));
      case WHOLE -> new Key(0, "", 0);
    };
  }

  /** A machine whose clock was never set is on the first day, where undated sources would be. */
  private static long dated(long start) {
    return Long.signum(start);
  }

  Grain coarser() {
    return switch (this) {
      case SOURCE -> HOST_AND_HOUR;
      case HOST_AND_HOUR -> HOST_AND_DAY;
      case HOST_AND_DAY -> DAY;
      case DAY, WHOLE -> WHOLE;
    };
  }

  @Override
  public String toString() {
    return title;
  }
}

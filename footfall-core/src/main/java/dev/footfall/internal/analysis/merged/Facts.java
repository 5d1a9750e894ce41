package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where and when some sources were recorded, and their totals. They take bounded space. */
public final class Facts {
  /** What is summed over sources, in the order of the file. */
  public enum Total {
    /** In nanoseconds. */
    DURATION,
    LOST_SAMPLES,
    /** The sources that have only a part of their program's run. */
    EXCERPTS,
    /** The sources that do not tell the time of day. */
    UNDATED,
    /**
     * The sources whose recorder samples allocations unasked, so that those are not shown first.
     */
    UNASKED_LEADS,
    // The rest are as pgo counts them.
    BRANCH_SAMPLES,
    PLAIN_SAMPLES,
    PLAIN_SAMPLES_BESIDE_BRANCHES,
    SAMPLES_OF_OTHER_EVENTS,
    LOAD_SAMPLES,
    /** The sources whose loads were sampled on purpose. */
    CHOSEN_LOADS,
    /** The sources that hold only names, such as folded stacks. */
    WITHOUT_ADDRESSES
  }

  private static final int MOST_HOSTS = 64;
  private static final int MOST_VARIANTS = 4;
  private static final int MOST_EVENTS = 16;

  /** An unknown host is the empty text. */
  public final Few hosts = new Few(MOST_HOSTS);

  /** The events that {@link BuildCounts} are of. */
  public final Few pgoEvents = new Few(MOST_EVENTS);

  /** As {@code info} names them. */
  public final SortedMap<String, Few> about = new TreeMap<>();

  /** Each with the earliest place that it has among a source's programs. */
  final SortedMap<CodeFile, Long> programs = new TreeMap<>(PlaceOrder.FILES);

  final EnumMap<Total, Long> totals = new EnumMap<>(Total.class);

  // In nanoseconds since 1970, and 0 if no source is dated.
  long firstStart;
  long lastStart;
  long end;

  /** Notes the one source that these are of. */
  public void describe(String host, Origin origin) {
    hosts.add(host);
    boolean isDated = origin.start() > 0;
    firstStart = isDated ? origin.start() : 0;
    lastStart = firstStart;
    end = isDated ? PairCounts.sum(firstStart, Math.max(0, origin.duration())) : 0;
    add(Total.DURATION, origin.duration());
    add(Total.EXCERPTS, origin.isExcerpt() ? 1 : 0);
    add(Total.UNDATED, isDated ? 0 : 1);
    origin.programs().forEach(program -> programs.putIfAbsent(program, (long) programs.size()));
  }

  public Few about(String key) {
    return about.computeIfAbsent(key, _ -> new Few(MOST_VARIANTS));
  }

  public void add(Total total, long amount) {
    totals.merge(total, Math.max(0, amount), PairCounts::sum);
  }

  public long get(Total total) {
    return totals.getOrDefault(total, 0L);
  }

  public long start() {
    return firstStart;
  }

  public long end() {
    return end;
  }

  /** Null unless all sources are of one known host. */
  public @Nullable String onlyHost() {
    List<String> all = hosts.texts();
    return all.size() == 1 && !all.getFirst().isEmpty() ? all.getFirst() : null;
  }

  /** Whether all sources are known to have started on one day, in UTC. */
  public boolean isOfOneDay() {
    return get(Total.UNDATED) == 0 && firstStart / Grain.A_DAY == lastStart / Grain.A_DAY;
  }

  public Origin origin() {
    List<CodeFile> inOrder = new ArrayList<>(programs.keySet());
    inOrder.sort(Comparator.comparing(program -> programs.getOrDefault(program, 0L)));
    return new Origin(
        firstStart, get(Total.DURATION), List.copyOf(inOrder), get(Total.EXCERPTS) > 0);
  }

  void addAll(Facts other) {
    hosts.addAll(other.hosts);
    pgoEvents.addAll(other.pgoEvents);
    other.about.forEach((key, values) -> about(key).addAll(values));
    other.programs.forEach((program, rank) -> programs.merge(program, rank, Math::min));
    other.totals.forEach(this::add);
    if (firstStart == 0 || (other.firstStart != 0 && other.firstStart < firstStart)) {
      firstStart = other.firstStart;
    }
    lastStart = Math.max(lastStart, other.lastStart);
    end = Math.max(end, other.end);
  }
}

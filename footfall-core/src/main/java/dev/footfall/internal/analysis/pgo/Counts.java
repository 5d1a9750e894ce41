package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.tables.PairCounts;
import java.util.EnumMap;
import java.util.Map;

/** All that the inputs said about one binary, in its link-time addresses. Not thread-safe. */
public final class Counts {
  /** Why a sample added nothing. */
  enum Drop {
    ELSEWHERE("outside the binary"),
    FILTERED("left out by the filters"),
    OTHER_EVENT("of another event"),
    NO_BRANCHES("without a branch stack"),
    MISFIT("that do not fit the code");

    final String reason;

    Drop(String reason) {
      this.reason = reason;
    }
  }

  private static final int DOUBTFUL_ONE_IN = 20;

  final BranchCounts branches = new BranchCounts();

  /** Samples without branches: an instruction, and 0. */
  final PairCounts hits = new PairCounts();

  /** Load samples: an instruction, and the address that it read. */
  final PairCounts loads = new PairCounts();

  /** Whether a processor trace added to {@link #branches}. */
  boolean traced;

  long samples;
  long loadSamples;
  long bogusRecords;

  /** The branches and hits that were checked, and those of them that lie between instructions. */
  long checked;

  long misplaced;

  private final Map<Drop, Long> dropped = new EnumMap<>(Drop.class);

  long dropped(Drop why) {
    return dropped.getOrDefault(why, 0L);
  }

  void drop(Drop why, long count) {
    dropped.merge(why, count, PairCounts::sum);
  }

  /** How many of the {@link #samples} were not dropped. */
  long used() {
    long used = samples;
    for (long count : dropped.values()) {
      used -= count;
    }
    return used;
  }

  boolean isEmpty() {
    return branches.isEmpty() && hits.size() == 0 && loads.size() == 0;
  }

  /** Hardware garbles a few records. Only another build of the binary misplaces this many. */
  boolean isOfAnotherBuild() {
    return misplaced > checked / 2;
  }

  /** Whether so many are misplaced that part of the binary has probably changed. */
  boolean isDoubtful() {
    return misplaced > checked / DOUBTFUL_ONE_IN;
  }

  void addAll(Counts other) {
    branches.addAll(other.branches);
    hits.addAll(other.hits);
    loads.addAll(other.loads);
    samples = PairCounts.sum(samples, other.samples);
    loadSamples = PairCounts.sum(loadSamples, other.loadSamples);
    bogusRecords = PairCounts.sum(bogusRecords, other.bogusRecords);
    other.dropped.forEach(this::drop);
  }
}

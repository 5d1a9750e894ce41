package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.model.BranchCounts;
import dev.footfall.internal.model.PairCounts;

/** All that the inputs said about one binary, in its link-time addresses. Not thread-safe. */
public final class Counts {
  /** Why a sample added nothing. */
  enum Drop {
    ELSEWHERE("outside the binary"),
    FILTERED("left out by the filters"),
    OTHER_EVENT("of another event"),
    NO_BRANCHES("without a branch stack");

    final String reason;

    Drop(String reason) {
      this.reason = reason;
    }
  }

  final BranchCounts branches = new BranchCounts();

  /** Samples without branches: an instruction, and 0. */
  final PairCounts hits = new PairCounts();

  /** Load samples: an instruction, and the address that it read. */
  final PairCounts loads = new PairCounts();

  long samples;
  long loadSamples;
  long bogusRecords;
  private final java.util.Map<Drop, Long> dropped = new java.util.EnumMap<>(Drop.class);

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

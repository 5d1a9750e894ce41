package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.PairCounts;
import java.util.EnumMap;
import java.util.Map;

/**
 * All that some inputs said about one build of a binary, in its link-time addresses. The unit is
 * the number of times that a branch, run or instruction was seen. Counts are a value: {@link
 * #addAll} is associative and commutative. Not thread-safe.
 */
public final class BinaryCounts {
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

  public final FileIdentity binary;

  public final BranchCounts branches = new BranchCounts();

  /** The part of {@link #branches} that came with call chains, and the same by context. */
  public final BranchCounts chained = new BranchCounts();

  public final ContextCounts contexts = new ContextCounts();

  final Halves halves = new Halves();

  /** Samples without branches: an instruction, and 0. */
  public final PairCounts hits = new PairCounts();

  /** Load samples: an instruction, and the address that it read. */
  public final PairCounts loads = new PairCounts();

  /** Whether a processor trace added to {@link #branches}. */
  public boolean traced;

  public long samples;
  public long loadSamples;
  long bogusRecords;

  /** The branches and hits that were checked, and those of them that lie between instructions. */
  long checked;

  long misplaced;

  private final Map<Drop, Long> dropped = new EnumMap<>(Drop.class);

  BinaryCounts(FileIdentity binary) {
    this.binary = binary;
  }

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

  public boolean isEmpty() {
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

  /** Adds counts of the same build. Those of another would lie at other instructions. */
  public void addAll(BinaryCounts other) {
    if (!other.binary.equals(binary)) {
      throw new IllegalArgumentException("cannot add counts of " + other.binary + " to " + binary);
    }
    traced |= other.traced;
    checked = PairCounts.sum(checked, other.checked);
    misplaced = PairCounts.sum(misplaced, other.misplaced);
    branches.addAll(other.branches);
    chained.addAll(other.chained);
    contexts.addAll(other.contexts);
    halves.addAll(other.halves);
    hits.addAll(other.hits);
    loads.addAll(other.loads);
    samples = PairCounts.sum(samples, other.samples);
    loadSamples = PairCounts.sum(loadSamples, other.loadSamples);
    bogusRecords = PairCounts.sum(bogusRecords, other.bogusRecords);
    other.dropped.forEach(this::drop);
  }
}

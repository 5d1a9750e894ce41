package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What a compiler profile needs of one {@link BuildKey}. Addresses are file offsets, or {@link
 * BranchCounts#EXTERNAL}, and nothing has been held against the code yet: a merge needs no binary.
 */
public final class BuildCounts {
  /** The counts of the samples that came with one kind of call chain. */
  public static final class Chained {
    public final BranchCounts branches = new BranchCounts();

    /** In link-time addresses, since only the code tells a call from a return. */
    public final ContextCounts contexts = new ContextCounts();

    /** The samples that are not among these, as their callers were not worked out. */
    public long unwalked;
  }

  static final int MOST_PATHS = 8;

  public final Few paths = new Few(MOST_PATHS);

  /** Of all branch stacks, with or without a call chain. */
  public final BranchCounts branches = new BranchCounts();

  /** The ranges of a half of those, dealt by chance. */
  public final PairCounts firstHalf = new PairCounts();

  public final Chained byKernel = new Chained();
  public final Chained unwound = new Chained();

  /** What processor traces ran. */
  public final BranchCounts traced = new BranchCounts();

  /** Samples without branches: an instruction, and 0. */
  public final PairCounts hits = new PairCounts();

  /** An instruction, and what it read in the same file. */
  public final PairCounts loads = new PairCounts();

  /** An instruction, and how far from itself it read memory that has no recorded mapping. */
  public final PairCounts nearLoads = new PairCounts();

  /** The branch stacks that touch it. */
  public long branchSamples;

  public long samples() {
    return PairCounts.sum(branchSamples, hits.total());
  }

  public void addAll(BuildCounts other) {
    paths.addAll(other.paths);
    List<PairCounts> ours = tables();
    List<PairCounts> theirs = other.tables();
    for (int i = 0; i < ours.size(); i++) {
      if (theirs.get(i).size() > 0) {
        ours.get(i).addAll(theirs.get(i));
      }
    }
    for (int i = 0; i < chained().size(); i++) {
      Chained sum = chained().get(i);
      Chained more = other.chained().get(i);
      sum.contexts.addAll(more.contexts);
      sum.unwalked = PairCounts.sum(sum.unwalked, more.unwalked);
    }
    branchSamples = PairCounts.sum(branchSamples, other.branchSamples);
  }

  /** Whether both halves of a table's pairs are addresses. */
  boolean isOfTwoAddresses(PairCounts table) {
    return table != hits && table != nearLoads;
  }

  /** In the order of the file. */
  List<Chained> chained() {
    return List.of(byKernel, unwound);
  }

  /** In the order of the file. */
  List<PairCounts> tables() {
    List<PairCounts> tables = new ArrayList<>(List.of(firstHalf, hits, loads, nearLoads));
    for (BranchCounts each : List.of(branches, byKernel.branches, unwound.branches, traced)) {
      Collections.addAll(tables, each.ranges(), each.branches(), each.mispredictions());
    }
    return tables;
  }
}

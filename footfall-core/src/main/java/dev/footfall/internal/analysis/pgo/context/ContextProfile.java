package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import java.util.ArrayList;
import java.util.List;

/** The counts of one context, without those of its callees. They may move to another node. */
public final class ContextProfile {
  /** Positions that count as 0 unless they ran. Instances are compared by identity. */
  public static final class Positions {
    private final FunctionCounts zeros;

    /** The sites of {@code zeros}, of which there is at least one. */
    public Positions(FunctionCounts zeros) {
      this.zeros = zeros;
    }
  }

  private final FunctionCounts counts;

  /** Most contexts are merged away, so their zeros are filled in only at the end. */
  private final List<Positions> unfilled = new ArrayList<>(1);

  ContextNode node;

  /** Whether the pre-inliner has inlined it or merged it into another. */
  boolean settled;

  boolean inlined;

  ContextProfile(ContextNode node) {
    this.node = node;
    counts = new FunctionCounts(node.function());
  }

  public FunctionCounts counts() {
    return counts;
  }

  public void addZeros(Positions positions) {
    if (!unfilled.contains(positions)) {
      unfilled.add(positions);
      Site first = positions.zeros.sites().getFirst(); // the estimate of entries reads it
      counts.site(first.line(), (int) first.discriminator()).raiseTo(0);
    }
  }

  /** The counts with all their zeros. */
  FunctionCounts filled() {
    unfilled.forEach(positions -> counts.absorbLines(positions.zeros));
    unfilled.clear();
    return counts;
  }

  void addAll(ContextProfile other) {
    counts.addAll(other.counts);
    other.unfilled.forEach(this::addZeros);
  }

  /** How often it was entered: as counted, else as often as its first position ran. */
  public long estimatedEntries() {
    if (counts.entries() > 0) {
      return counts.entries();
    }
    long first = counts.sites().isEmpty() ? 0 : counts.sites().getFirst().count();
    return first > 0 ? first : Math.min(counts.total(), 1);
  }

  /** How often {@code caller}, the counts of its parent, called it. */
  long callsFrom(ContextProfile caller) {
    Site site = caller.counts.findSite(node.line, node.discriminator);
    return Math.max(site == null ? 0 : site.callsOf(counts.name()), estimatedEntries());
  }
}

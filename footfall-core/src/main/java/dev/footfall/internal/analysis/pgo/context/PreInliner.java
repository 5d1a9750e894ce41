package dev.footfall.internal.analysis.pgo.context;

import static dev.footfall.internal.model.branches.FunctionCounts.SHOULD_BE_INLINED;
import static dev.footfall.internal.model.branches.FunctionCounts.WAS_INLINED;

import dev.footfall.internal.analysis.pgo.context.Candidates.Candidate;
import dev.footfall.internal.model.branches.CountSummary;
import dev.footfall.internal.model.branches.LlvmSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides for the whole program which calls to inline, from their counts and their real sizes. The
 * contexts of those stay under their callers, and all others merge into their function's own.
 */
final class PreInliner {
  /** The share of the counts, in millionths, whose calls are as hot as can be. */
  private static final int HOTTEST_SHARE = 100_000;

  private static final int BYTES_A_THRESHOLD_POINT = 100;

  /** The compiler knew more than a profile does when it inlined a call before. */
  private static final int FAVOUR_FOR_INLINED = 100;

  private final ContextTree tree;
  private final CodeSizes sizes;
  private final LlvmSettings settings;
  private final long coldCount;
  private final long hottestCount;

  PreInliner(ContextTree tree, CodeSizes sizes, CountSummary summary, LlvmSettings settings) {
    this.tree = tree;
    this.sizes = sizes;
    this.settings = settings;
    coldCount = settings.coldCountIn(summary);
    hottestCount = summary.smallestAt(HOTTEST_SHARE);
  }

  void run() {
    Map<String, List<ContextProfile>> byFunction = new HashMap<>();
    for (ContextProfile profile : tree.profiles()) {
      byFunction.computeIfAbsent(profile.node.function(), _ -> new ArrayList<>()).add(profile);
    }
    for (String function : CallOrder.of(tree, coldCount)) {
      for (ContextProfile profile : byFunction.getOrDefault(function, List.of())) {
        if (!profile.settled && profile.node.caller() != null) {
          detach(profile.node);
        }
      }
      byFunction.remove(function);
      ContextNode own = tree.root.find(tree.name(function), 0, 0);
      if (own != null && own.profile != null) {
        inlineInto(own.profile);
      }
    }
    for (ContextNode node : tree.nodes()) {
      if (node.caller() != null && node.profile != null && !node.profile.inlined) {
        node.profile = null;
      }
    }
  }

  /** Makes a context, with all that it calls, part of its function's own. */
  private void detach(ContextNode node) {
    ContextNode caller = node.caller();
    ContextNode own = tree.root.find(node.name, 0, 0);
    if (own != null) {
      merge(node, own);
    }
    if (caller != null) {
      caller.remove(node);
    }
    if (own == null) {
      tree.root.adopt(node, 0, 0);
    }
  }

  private static void merge(ContextNode from, ContextNode into) {
    if (from.profile != null && into.profile != null) {
      into.profile.addAll(from.profile);
      into.profile.counts().mark(from.profile.counts().attributes() & SHOULD_BE_INLINED);
      from.profile.settled = true;
    } else if (from.profile != null) {
      into.profile = from.profile;
      into.profile.node = into;
    }
    for (ContextNode child = null; (child = from.childAfter(child)) != null; ) {
      ContextNode match = into.find(child.name, child.line, child.discriminator);
      if (match == null) {
        into.adopt(child, child.line, child.discriminator);
      } else {
        merge(child, match);
      }
    }
    from.removeChildren();
  }

  private void inlineInto(ContextProfile function) {
    long size = sizeOf(function);
    long limit =
        Math.max(
            settings.minSizeLimit, Math.min(size * settings.growthLimit, settings.maxSizeLimit));
    Candidates candidates = new Candidates();
    addCallees(function, candidates);
    while (!candidates.isEmpty() && size < limit) {
      Candidate candidate = candidates.takeBest();
      if (candidate.size() < tooLargeFor(candidate)) {
        candidate.callee().settled = true;
        candidate.callee().inlined = true;
        candidate.callee().counts().mark(SHOULD_BE_INLINED);
        size += candidate.size();
        addCallees(candidate.callee(), candidates);
      }
    }
  }

  private void addCallees(ContextProfile caller, Candidates candidates) {
    for (ContextNode child : caller.node.children()) {
      ContextProfile callee = child.profile;
      if (callee != null) {
        candidates.add(new Candidate(callee, callee.callsFrom(caller), sizeOf(callee)));
      }
    }
  }

  private long sizeOf(ContextProfile profile) {
    return settings.costInBytes ? sizes.of(profile.node) : profile.filled().countedSites();
  }

  private long tooLargeFor(Candidate candidate) {
    if (candidate.calls() <= coldCount) {
      return settings.coldThreshold;
    }
    double heat =
        hottestCount <= coldCount
            ? 1
            : Math.min(1, (double) (candidate.calls() - coldCount) / (hottestCount - coldCount));
    long size =
        (long)
            (settings.hotThreshold * heat * BYTES_A_THRESHOLD_POINT + settings.coldThreshold + 1);
    boolean wasInlined = (candidate.callee().counts().attributes() & WAS_INLINED) != 0;
    return wasInlined ? size * FAVOUR_FOR_INLINED : size;
  }
}

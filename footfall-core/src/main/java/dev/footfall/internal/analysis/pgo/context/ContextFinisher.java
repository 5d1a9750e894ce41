package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.CountSummary;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.LlvmSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Turns a tree of counted contexts into a profile's functions. It uses the tree up. */
public final class ContextFinisher {
  private final ContextTree tree;
  private final LlvmSettings settings;
  private final Map<String, FunctionCounts> functions = new HashMap<>();

  private ContextFinisher(ContextTree tree, LlvmSettings settings) {
    this.tree = tree;
    this.settings = settings;
  }

  /** The functions with their inlined callees, or else each context by itself. */
  public static Collection<FunctionCounts> finish(
      ContextTree tree, CodeSizes sizes, LlvmSettings settings) {
    CountSummary summary =
        CountSummary.ofContexts(tree.profiles().stream().map(ContextProfile::counts).toList());
    if (settings.preInline) {
      new PreInliner(tree, sizes, summary, settings).run();
    }
    ContextFinisher finisher = new ContextFinisher(tree, settings);
    finisher.thinOut(settings.hotCountIn(summary));
    return settings.nested ? finisher.nested() : finisher.flat();
  }

  /** Merges or drops the contexts whose total is below {@code hotCount}. */
  private void thinOut(long hotCount) {
    boolean merges = Objects.requireNonNullElse(settings.mergeCold, !settings.preInline);
    if (!merges && !settings.trimCold) {
      return;
    }
    Map<ContextNode, ContextProfile> merged = new LinkedHashMap<>();
    for (ContextProfile profile : tree.profiles()) {
      boolean staysInlined = !merges && settings.preInline && profile.node.caller() != null;
      if (profile.counts().total() < hotCount && !staysInlined) {
        profile.node.profile = null;
        if (merges) {
          merged.computeIfAbsent(shortened(profile.node), ContextProfile::new).addAll(profile);
        }
      }
    }
    merged.forEach((node, profile) -> {
      if (!settings.trimCold || profile.counts().total() >= hotCount || node.profile != null) {
        node.profile().addAll(profile);
      }
    });
  }

  private ContextNode shortened(ContextNode node) {
    List<CallFrame> frames = node.frames();
    return tree.node(
        frames.subList(Math.max(0, frames.size() - settings.maxColdDepth), frames.size()));
  }

  private List<FunctionCounts> flat() {
    List<FunctionCounts> contexts = new ArrayList<>();
    for (ContextProfile profile : tree.profiles()) {
      profile.filled().setContext(profile.node.frames());
      contexts.add(profile.counts());
    }
    return contexts;
  }

  private Collection<FunctionCounts> nested() {
    nest(tree.root);
    return functions.values();
  }

  /** A context whose caller has no counts becomes part of its function's own. */
  private void nest(ContextNode node) {
    FunctionCounts caller = node.profile == null ? null : node.profile.filled();
    for (ContextNode child : node.children()) {
      nest(child);
      if (child.profile == null) {
        continue;
      }
      FunctionCounts callee = child.profile.counts();
      if (caller != null) {
        caller.inlineCall(child.line, child.discriminator, callee);
      } else {
        FunctionCounts own = functions.putIfAbsent(callee.name(), callee);
        if (own != null) {
          own.addAll(callee);
        }
      }
    }
  }
}

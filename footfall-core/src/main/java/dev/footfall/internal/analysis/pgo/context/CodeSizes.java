package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.model.branches.CallFrame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How many bytes of machine code each function took, alone and wherever it was inlined, without
 * what was inlined in it. The tree here is upside down: a function's children are its callers.
 */
public final class CodeSizes {
  private final ContextTree tree;
  private final ContextNode root;
  private final Map<ContextNode, Long> sizes = new HashMap<>();

  public CodeSizes(ContextTree tree) {
    this.tree = tree;
    root = new ContextNode(tree.root.name);
  }

  /** Adds code of a function that is inlined in {@code callers}, innermost first. */
  public void add(String function, List<CallFrame> callers, long bytes) {
    ContextNode node = root.child(tree.name(function), 0, 0);
    for (CallFrame caller : callers) {
      node = node.child(tree.name(caller.function()), caller.line(), caller.discriminator());
    }
    sizes.merge(node, bytes, Long::sum);
  }

  /**
   * The size of the copy that shares the most callers with a context, else of some other copy. For
   * a function that was never measured, llvm-profgen takes some other function's.
   */
  long of(ContextNode context) {
    ContextNode match = Objects.requireNonNullElse(root.find(context.name, 0, 0), root);
    Long size = sizes.get(match);
    for (ContextNode at = context, caller;
        !match.equals(root) && (caller = at.caller()) != null;
        at = caller) {
      ContextNode longer = match.find(caller.name, at.line, at.discriminator);
      if (longer == null) {
        break;
      }
      match = longer;
      size = sizes.getOrDefault(match, size);
    }
    while (size == null && !match.children().isEmpty()) {
      match = match.children().getFirst();
      size = sizes.get(match);
    }
    return size == null ? 0 : size;
  }
}

package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.analysis.pgo.context.ContextNode.Name;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionGuid;
import dev.footfall.internal.model.branches.LlvmSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Functions under their callers. It numbers frames, so that sequences compare quickly. */
public final class ContextTree {
  /** Outer frames are dropped beyond this, which bounds the work and whoever walks the tree. */
  public static final int MAX_DEPTH = 500;

  final ContextNode root = new ContextNode(new Name("", 0));

  private final LlvmSettings settings;

  /** {@link CodeSizes} adds to these while the tree is filled. */
  private final Map<String, Name> names = new ConcurrentHashMap<>();

  private final Map<CallFrame, Integer> numbers = new HashMap<>();
  private final List<CallFrame> frames = new ArrayList<>();
  private final List<Name> frameNames = new ArrayList<>();

  public ContextTree(LlvmSettings settings) {
    this.settings = settings;
  }

  public long numberOf(CallFrame frame) {
    return numbers.computeIfAbsent(
        frame,
        _ -> {
          frames.add(frame);
          frameNames.add(name(frame.function()));
          return frames.size() - 1;
        });
  }

  public CallFrame frame(long number) {
    return frames.get((int) number);
  }

  /** Two sequences of frames as one context's callers, with recursion and depth cut down. */
  public long[] callers(long[] outer, long[] inner) {
    long[] all = Arrays.copyOf(outer, outer.length + inner.length);
    System.arraycopy(inner, 0, all, outer.length, inner.length);
    int depth = settings.maxDepth < 0 ? MAX_DEPTH : Math.min(settings.maxDepth, MAX_DEPTH);
    return RepeatedCalls.shorten(all, settings.recursionSize, depth);
  }

  /** The node of a function under the frames of these numbers, outermost first. */
  public ContextNode node(long[] callers, String function) {
    ContextNode node = root;
    int line = 0;
    int discriminator = 0;
    for (long number : callers) {
      node = node.child(frameNames.get((int) number), line, discriminator);
      line = frame(number).line();
      discriminator = frame(number).discriminator();
    }
    return node.child(name(function), line, discriminator);
  }

  /** The node of a context, whose last frame names the function. */
  public ContextNode node(List<CallFrame> context) {
    List<CallFrame> callers = context.subList(0, context.size() - 1);
    return node(callers.stream().mapToLong(this::numberOf).toArray(), context.getLast().function());
  }

  /** The node of a function that {@code caller} calls at a position. */
  public ContextNode callee(ContextNode caller, int line, int discriminator, String function) {
    return caller.child(name(function), line, discriminator);
  }

  /** Gives each caller the calls that no branch told of, such as those that were inlined. */
  public void inferCalls() {
    for (ContextNode node : nodes().reversed()) {
      ContextNode caller = node.caller();
      if (caller != null && node.profile != null && node.profile.counts().entries() == 0) {
        boolean isEmpty = node.profile.counts().sites().isEmpty();
        long calls = isEmpty ? 1 : node.profile.estimatedEntries();
        FunctionCounts counts = caller.profile().counts();
        FunctionCounts.Site site = counts.site(node.line, node.discriminator);
        site.addTarget(node.function(), calls);
        site.add(calls);
        counts.addToTotal(calls);
      }
    }
  }

  /** The counts of all contexts, level by level. */
  public List<ContextProfile> profiles() {
    List<ContextProfile> profiles = new ArrayList<>();
    for (ContextNode node : nodes()) {
      if (node.profile != null) {
        profiles.add(node.profile);
      }
    }
    return profiles;
  }

  /** All but the root, level by level. */
  List<ContextNode> nodes() {
    List<ContextNode> nodes = new ArrayList<>(root.children());
    for (int i = 0; i < nodes.size(); i++) {
      List<ContextNode> children = nodes.get(i).children();
      for (int j = 0; j < children.size(); j++) {
        nodes.add(children.get(j));
      }
    }
    return nodes;
  }

  Name name(String function) {
    Name name = names.get(function);
    return name != null
        ? name
        : names.computeIfAbsent(function, _ -> new Name(function, FunctionGuid.of(function)));
  }
}

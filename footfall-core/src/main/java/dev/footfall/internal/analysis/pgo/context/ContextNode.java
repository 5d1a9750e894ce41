package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.model.branches.CallFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function under a sequence of callers. Nodes are compared by identity. */
public final class ContextNode {
  /** A function's name and GUID. A tree has one for each name. */
  record Name(String text, long guid) {}

  final Name name;

  /** The position in the parent that calls it. */
  int line;

  int discriminator;
  @Nullable ContextNode parent;
  @Nullable ContextProfile profile;

  /** In order of {@link #key}. */
  private List<ContextNode> children = List.of();

  ContextNode(Name name) {
    this.name = name;
  }

  public String function() {
    return name.text;
  }

  /** The counts here, which are added if there are none. */
  public ContextProfile profile() {
    if (profile == null) {
      profile = new ContextProfile(this);
    }
    return profile;
  }

  /** Null for a function without callers. */
  public @Nullable ContextNode caller() {
    return parent == null || parent.parent == null ? null : parent;
  }

  /** Where its caller calls it. */
  public CallFrame callSite() {
    return new CallFrame(Objects.requireNonNull(parent).function(), line, discriminator);
  }

  /** Its callers, outermost first, and then itself. */
  List<CallFrame> frames() {
    List<CallFrame> frames = new ArrayList<>(List.of(CallFrame.leaf(function())));
    for (ContextNode at = this, up; (up = at.caller()) != null; at = up) {
      frames.add(at.callSite());
    }
    return List.copyOf(frames.reversed());
  }

  List<ContextNode> children() {
    return children;
  }

  @Nullable ContextNode find(Name callee, int atLine, int atDiscriminator) {
    int index = indexOf(key(callee, atLine, atDiscriminator));
    return index < 0 ? null : children.get(index);
  }

  /** As {@link #find}, but adds it if it is new. */
  ContextNode child(Name callee, int atLine, int atDiscriminator) {
    ContextNode child = find(callee, atLine, atDiscriminator);
    return child != null ? child : adopt(new ContextNode(callee), atLine, atDiscriminator);
  }

  /** Takes a node as its child at a position that has none of that name. */
  ContextNode adopt(ContextNode child, int atLine, int atDiscriminator) {
    child.parent = this;
    child.line = atLine;
    child.discriminator = atDiscriminator;
    if (children.isEmpty()) {
      children = new ArrayList<>(1);
    }
    children.add(-indexOf(child.key()) - 1, child);
    return child;
  }

  /** The child that follows another in order, even if children were added since. */
  @Nullable ContextNode childAfter(@Nullable ContextNode previous) {
    int found = previous == null ? -1 : indexOf(previous.key());
    int next = found < 0 ? -found - 1 : found + 1;
    return next < children.size() ? children.get(next) : null;
  }

  void remove(ContextNode child) {
    int index = indexOf(child.key());
    if (index >= 0) {
      children.remove(index);
    }
  }

  void removeChildren() {
    children = List.of();
  }

  private long key() {
    return key(name, line, discriminator);
  }

  /** LLVM tells callees apart by this sum, and visits them in its order. */
  private static long key(Name callee, int line, int discriminator) {
    return callee.guid + 33 * ((long) discriminator << Integer.SIZE | line);
  }

  private int indexOf(long key) {
    int low = 0;
    for (int high = children.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      int order = Long.compareUnsigned(children.get(middle).key(), key);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -low - 1;
  }
}

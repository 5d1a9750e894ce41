package dev.footfall.internal.flow.graph;

import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.Effect.Condition;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Edge;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds how large a table's index can be. It walks back along each path to the use, rewriting the
 * index and every compared value in terms of ever earlier state, until they turn out to be the
 * same.
 */
final class IndexBounds {
  private static final int MAX_BLOCKS_BACK = 6;
  private static final int MAX_BLOCKS_VISITED = 600;
  private static final int MAX_TERM_SIZE = 16;

  /**
   * The index is below {@code count}.
   *
   * @param checked whether the code tests that, so that the table has just so many entries
   */
  record Bound(long count, boolean checked) {
    static final Bound NONE = new Bound(Long.MAX_VALUE, false);
  }

  /** On this path, {@code value} is below {@code count}. */
  private record Fact(Term value, long count) {}

  private final DataFlow flow;
  private int visited;

  private IndexBounds(DataFlow flow) {
    this.flow = flow;
  }

  static Bound of(DataFlow flow, DataFlow.Value index) {
    IndexBounds search = new IndexBounds(flow);
    return search.walk(search.new Path(index.term()), index.at().block(), index.at().index(), 0);
  }

  private Bound walk(Path path, int block, int from, int depth) {
    List<Effect> effects = flow.effectsOf(block);
    for (int i = from - 1; i >= 0 && flow.afford(MAX_TERM_SIZE); i--) {
      path.undo(effects.get(i));
      Bound checked = path.checkedBound();
      if (checked.checked) {
        return checked;
      }
      if (path.isLost()) {
        return new Bound(path.ceiling, false);
      }
    }
    int[] predecessors = flow.graph.predecessors[block];
    visited += predecessors.length;
    if (predecessors.length == 0 || depth == MAX_BLOCKS_BACK || visited > MAX_BLOCKS_VISITED) {
      return new Bound(path.ceiling, false);
    }
    long count = 0;
    boolean checked = true;
    for (int predecessor : predecessors) {
      Path earlier = path.across(isTaken(predecessor, block));
      Bound bound = walk(earlier, predecessor, flow.effectsOf(predecessor).size(), depth + 1);
      count = Math.max(count, bound.count);
      checked &= bound.checked;
    }
    return new Bound(count, checked);
  }

  private boolean isTaken(int from, int to) {
    List<Edge> edges = flow.graph.blocks.get(from).edges();
    return edges.getFirst().kind() != Kind.FALL_THROUGH || flow.graph.successors[from][0] != to;
  }

  /** What is known at one point of one path. */
  private final class Path {
    private Term index;
    private long ceiling = Long.MAX_VALUE;
    private final List<Fact> facts = new ArrayList<>();
    private boolean taken;

    /** What the branches ahead say about the comparison that has not been met yet. */
    private Condition held = Condition.OTHER;

    Path(Term index) {
      this.index = index;
      lowerCeiling();
    }

    Path across(boolean branchTaken) {
      Path copy = new Path(index);
      copy.ceiling = ceiling;
      copy.facts.addAll(facts);
      copy.held = held;
      copy.taken = branchTaken;
      return copy;
    }

    void undo(Effect effect) {
      if (effect instanceof Effect.Branch(Condition condition)) {
        Condition holding = taken ? condition : opposite(condition);
        held = holding == Condition.BELOW || holding == Condition.BELOW_OR_EQUAL ? holding : held;
        return;
      }
      index = Terms.before(effect, index);
      lowerCeiling();
      for (int i = facts.size() - 1; i >= 0; i--) {
        Fact fact = facts.get(i);
        if (Terms.isChangedBy(effect, fact.value)) {
          facts.set(i, new Fact(Terms.before(effect, fact.value), fact.count));
          if (Terms.size(facts.get(i).value) > MAX_TERM_SIZE) {
            facts.remove(i);
          }
        }
      }
      Effect.Flags flags = effect.flags();
      if (flags.compared() != null && held != Condition.OTHER && flags.limit() >= 0) {
        facts.add(new Fact(flags.compared(), flags.limit() + (held == Condition.BELOW ? 0 : 1)));
      }
      held = flags.changed() ? Condition.OTHER : held;
    }

    Bound checkedBound() {
      Term bare = Terms.bare(index);
      if (bare instanceof Term.Constant(long value) && value >= 0) {
        return new Bound(Math.min(ceiling, value + 1), true);
      }
      for (Fact fact : facts) {
        if (Terms.same(bare, Terms.bare(fact.value))) {
          return new Bound(Math.min(ceiling, fact.count), true);
        }
      }
      return Bound.NONE;
    }

    boolean isLost() {
      return Terms.bare(index) instanceof Term.Unknown || Terms.size(index) > MAX_TERM_SIZE;
    }

    /** A mask or a narrow load limits the index too, though the table may be shorter than that. */
    private void lowerCeiling() {
      Term term = index;
      while (term instanceof Term.SignExtended(Term value, int size) && size >= Integer.BYTES) {
        term = value;
      }
      for (; term instanceof Term.Masked masked; term = masked.value()) {
        if (masked.mask() >= 0 && masked.mask() < ceiling) {
          ceiling = masked.mask() + 1;
        }
      }
      if (term instanceof Term.Memory memory && memory.size() == 1) {
        ceiling = Math.min(ceiling, 1 << Byte.SIZE);
      }
    }

    private static Condition opposite(Condition condition) {
      return switch (condition) {
        case ABOVE -> Condition.BELOW_OR_EQUAL;
        case ABOVE_OR_EQUAL -> Condition.BELOW;
        default -> Condition.OTHER;
      };
    }
  }
}

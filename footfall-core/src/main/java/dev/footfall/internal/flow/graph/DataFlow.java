package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Block;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds which instructions gave a register or a stack slot the value that it has at some point. */
final class DataFlow {
  /** Instructions looked at for one graph. Real code stays far below; damaged code must end. */
  private static final long BUDGET = 50_000_000;

  /** The moment before instruction {@code index} of a block runs. */
  record Point(int block, int index) {}

  /** A term, to be evaluated at a point. */
  record Value(Term term, Point at) {}

  final BlockIndex graph;
  private final Parts parts;
  private final InstructionDecoder decoder;
  private final List<@Nullable List<Effect>> effects;
  private long spent;

  DataFlow(BlockIndex graph, Parts parts, InstructionDecoder decoder, @Nullable DataFlow earlier) {
    this.graph = graph;
    this.parts = parts;
    this.decoder = decoder;
    effects = new ArrayList<>(Collections.nCopies(graph.blocks.size(), null));
    spent = earlier == null ? 0 : earlier.spent;
  }

  /** Counts work, and tells whether any more may be done. */
  boolean afford(int steps) {
    spent += steps;
    return spent < BUDGET;
  }

  /** One effect for each instruction of a block. */
  List<Effect> effectsOf(int number) {
    List<Effect> known = effects.get(number);
    if (known == null) {
      Block block = graph.blocks.get(number);
      Body body = parts.of(block.address());
      known = new ArrayList<>();
      for (int offset = body.offsetOf(block.address());
          offset < body.offsetOf(block.end());
          offset += body.lengths[offset]) {
        known.add(decoder.effect(body.decode(decoder, offset)));
      }
      effects.set(number, known);
    }
    return known;
  }

  static boolean isVariable(Term term) {
    return term instanceof Term.Register || (term instanceof Term.Memory memory && memory.local());
  }

  /**
   * The values that a variable may have been given last.
   *
   * @return null if none was found
   */
  @Nullable List<Value> definitions(Term variable, Point at) {
    List<Value> found = new ArrayList<>();
    IntArrayList pending = new IntArrayList();
    BitSet queued = new BitSet();
    int block = at.block;
    int from = at.index;
    while (afford(from + 1)) {
      Value value = lastDefinition(variable, block, from);
      if (value != null) {
        found.add(value);
      } else if (block == 0) {
        found.add(new Value(Term.UNKNOWN, at));
      } else {
        queuePredecessors(block, queued, pending);
      }
      if (pending.isEmpty()) {
        return found.isEmpty() ? null : found;
      }
      block = pending.removeLast();
      from = effectsOf(block).size();
    }
    return null;
  }

  private void queuePredecessors(int block, BitSet queued, IntArrayList pending) {
    spent += graph.predecessors[block].length;
    for (int predecessor : graph.predecessors[block]) {
      if (!queued.get(predecessor)) {
        queued.set(predecessor);
        pending.add(predecessor);
      }
    }
  }

  private @Nullable Value lastDefinition(Term variable, int block, int before) {
    List<Effect> instructions = effectsOf(block);
    for (int i = before - 1; i >= 0; i--) {
      Term value = valueGiven(instructions.get(i), variable);
      if (value != null) {
        return new Value(value, new Point(block, i));
      }
    }
    return null;
  }

  /** What an instruction stores in a register or in memory; null if it leaves that alone. */
  static @Nullable Term valueGiven(Effect effect, Term place) {
    if (effect instanceof Effect.Assign assign) {
      return isSamePlace(assign.place(), place) ? assign.value() : null;
    }
    boolean clobbered =
        effect instanceof Effect.Clobber clobber
            && place instanceof Term.Register register
            && (clobber.registers() >>> register.number() & 1) != 0;
    return clobbered ? Term.UNKNOWN : null;
  }

  /** Memory is the same place whatever the size of the access. */
  static boolean isSamePlace(Term a, Term b) {
    if (a instanceof Term.Register first) {
      return b instanceof Term.Register second && first.number() == second.number();
    }
    return a instanceof Term.Memory first
        && b instanceof Term.Memory second
        && Terms.same(first.address(), second.address());
  }
}

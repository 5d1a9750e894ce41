package dev.footfall.internal.flow.graph;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.isa.Effect;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Term;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.BlockIndex;
import java.util.ArrayList;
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

  private static final int EDGES_PER_STEP = 8;

  /** What a variable holds when the function is entered, or when the budget has run out. */
  private static final Value UNDEFINED = new Value(Term.UNKNOWN, new Point(0, -1));

  final BlockIndex graph;
  private final Parts parts;
  private final InstructionDecoder decoder;
  private final List<@Nullable List<Effect>> effects;
  private final LongObjectHashMap<List<Value>> onEntry = new LongObjectHashMap<>();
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
   * The values that a variable may have been given last, looking through plain copies.
   *
   * @return null if none was found
   */
  @Nullable List<Value> definitions(Term variable, Point at) {
    List<Value> found = new ArrayList<>();
    List<Value> copies = new ArrayList<>(List.of(new Value(variable, at)));
    LongHashSet seen = new LongHashSet();
    while (!copies.isEmpty()) {
      Value copy = copies.removeLast();
      for (Value value : directDefinitions(copy.term, copy.at)) {
        if (seen.add(
            (long) value.at.block << Integer.SIZE | Integer.toUnsignedLong(value.at.index))) {
          (isVariable(value.term) ? copies : found).add(value);
        }
      }
    }
    return found.isEmpty() || !afford(seen.size()) ? null : found;
  }

  private List<Value> directDefinitions(Term variable, Point at) {
    Value local = afford(at.index + 1) ? lastDefinition(variable, at.block, at.index) : UNDEFINED;
    if (local != null) {
      return List.of(local);
    }
    // The hundreds of jumps in an interpreter all ask for the register that holds its table.
    int register = variable instanceof Term.Register(int number) ? number : -1;
    long key = (long) at.block << Integer.SIZE | Integer.toUnsignedLong(register);
    List<Value> found = register < 0 ? null : onEntry.get(key);
    if (found == null) {
      found = definitionsOnEntry(variable, at.block);
      onEntry.put(key, found);
    }
    return found;
  }

  private List<Value> definitionsOnEntry(Term variable, int start) {
    List<Value> found = new ArrayList<>(start == 0 ? List.of(UNDEFINED) : List.of());
    IntArrayList pending = new IntArrayList();
    boolean[] queued = new boolean[graph.blocks.size()];
    queuePredecessors(start, queued, pending);
    while (!pending.isEmpty()) {
      int block = pending.removeLast();
      int size = effectsOf(block).size();
      Value value = afford(size + 1) ? lastDefinition(variable, block, size) : UNDEFINED;
      if (value != null || block == 0) {
        found.add(value != null ? value : UNDEFINED);
      } else {
        queuePredecessors(block, queued, pending);
      }
    }
    return found;
  }

  private void queuePredecessors(int block, boolean[] queued, IntArrayList pending) {
    spent += graph.predecessors[block].length / EDGES_PER_STEP;
    for (int predecessor : graph.predecessors[block]) {
      if (!queued[predecessor]) {
        queued[predecessor] = true;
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

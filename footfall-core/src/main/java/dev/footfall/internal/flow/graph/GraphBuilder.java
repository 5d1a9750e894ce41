package dev.footfall.internal.flow.graph;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.BlockIndex;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Builds the graphs of the functions of one {@link CodeSpace}. Thread-safe. */
final class GraphBuilder {
  private final CodeSpace space;
  private final Callees callees;

  GraphBuilder(CodeSpace space) {
    this.space = space;
    callees = new Callees(space);
  }

  ControlFlowGraph build(Function function, long[] executed) {
    InstructionDecoder decoder = space.isa().newDecoder();
    Explorer explorer = new Explorer(space, function, decoder, callees);
    JumpTables tables = new JumpTables(space, explorer, decoder);
    explorer.reach(function.address());
    for (long entry : space.otherEntries(function)) {
      if (function.contains(entry)) {
        explorer.reach(entry);
      }
    }
    explorer.run();
    tables.resolve();
    if (enter(explorer, executed)) {
      tables.resolve();
    }
    List<Block> blocks = explorer.blocks();
    List<Call> calls = explorer.calls;
    calls.addAll(tables.tailCalls());
    calls.sort((a, b) ->
        Long.compareUnsigned(a.site() - function.address(), b.site() - function.address()));
    List<CodePart> parts = new ArrayList<>();
    for (Body body : explorer.parts.all()) {
      parts.add(body.toPart());
      checkRead(body, explorer.problems);
    }
    return new ControlFlowGraph(
        parts,
        blocks,
        loops(blocks),
        calls,
        explorer.parts.gaps(blocks, decoder),
        List.copyOf(explorer.problems));
  }

  private static boolean enter(Explorer explorer, long[] entries) {
    long[] ascending = entries.clone();
    Arrays.sort(ascending);
    boolean any = false;
    for (long entry : ascending) {
      if (!explorer.covers(entry) && explorer.reach(entry)) {
        explorer.run();
        any = true;
      }
    }
    return any;
  }

  private void checkRead(Body body, Set<String> problems) {
    if (body.code.length != body.function.size()) {
      problems.add(
          "the code from " + Text.hex(body.address + body.code.length) + " on could not be read");
    }
    if (space.isLive(body.address) && !Arrays.equals(body.code, Body.read(space, body.function))) {
      problems.add("the code changed while it was read; ask again");
    }
  }

  private static List<Loop> loops(List<Block> blocks) {
    for (Block block : blocks) {
      for (Edge edge : block.edges()) {
        // Every cycle has an edge that does not lead forward.
        if (edge.target() <= block.address()) {
          return LoopFinder.find(new BlockIndex(blocks));
        }
      }
    }
    return List.of();
  }
}

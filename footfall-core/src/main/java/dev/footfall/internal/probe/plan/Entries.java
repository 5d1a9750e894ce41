package dev.footfall.internal.probe.plan;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.probe.fetch.Argument;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.runtime.CallingConvention.MovingStacks;
import java.util.List;

/** Moves a probe from a function's first instruction, where that is the wrong place for it. */
final class Entries {
  private final ProbedCode code;

  Entries(ProbedCode code) {
    this.code = code;
  }

  Spot settle(Spot spot, List<Argument> arguments) {
    Function function = code.space.functionAt(spot.address());
    if (function == null || spot.stage() != Stage.ENTRY || spot.kind() == Spot.Kind.INSTRUCTION) {
      return spot;
    }
    MovingStacks stacks = code.movingStacksAt(spot.address());
    if (stacks != null) {
      return spot.movedTo(afterStackCheck(code.graphOf(function), stacks), Stage.ENTRY);
    }
    if (arguments.stream().anyMatch(argument -> argument.needsPrologue(spot.scopes()))) {
      long end = prologueEnd(function);
      return end == spot.address() ? spot : spot.movedTo(end, Stage.BODY);
    }
    return spot;
  }

  /** Whether a branch of the function leads back to the spot that stands for its entry. */
  boolean restarts(Spot spot) {
    ControlFlowGraph graph =
        spot.kind() == Spot.Kind.FUNCTION ? code.graphAround(spot.address()) : null;
    if (graph == null || code.movingStacksAt(spot.address()) != null) {
      return false;
    }
    return graph.blocks().stream()
        .flatMap(block -> block.edges().stream().filter(edge -> edge.target() <= block.last()))
        .anyMatch(edge -> edge.target() >= spot.entry() && edge.target() <= spot.address());
  }

  /** A function that finds its stack too small, or is preempted, starts again from the top. */
  private long afterStackCheck(ControlFlowGraph graph, MovingStacks stacks) {
    long passed = graph.parts().getFirst().address();
    for (Block block : graph.blocks()) {
      boolean isCheck =
          block.address() == passed
              && block.exit() == Exit.BRANCH
              && block.edges().stream()
                  .anyMatch(edge ->
                      edge.kind() == Kind.TAKEN && growsStack(graph, edge.target(), stacks));
      if (!isCheck) {
        break;
      }
      passed = block.end();
    }
    return passed;
  }

  private boolean growsStack(ControlFlowGraph graph, long blockAddress, MovingStacks stacks) {
    for (Call call : graph.calls()) {
      if (call.site() >= blockAddress) {
        return code.describe(call.target()).startsWith(stacks.growPrefix())
            && graph.blocks().stream()
                .anyMatch(block -> block.address() == blockAddress && call.site() < block.end());
      }
    }
    return false;
  }

  /** Where the compiler says so, and else at the second statement, as debuggers assume. */
  private long prologueEnd(Function function) {
    Unit unit = code.unitAt(function.address());
    long second = function.address();
    if (unit == null) {
      return second;
    }
    LineTable lines = unit.lines();
    for (int row = lines.rowAt(function.address());
        row >= 0 && row < lines.size() && function.contains(lines.address(row));
        row++) {
      if (lines.isPrologueEnd(row)) {
        return lines.address(row);
      }
      second = second == function.address() && lines.isStatement(row) ? lines.address(row) : second;
    }
    return second;
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.inspect.Edge.Kind;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.probe.fetch.Argument;
import dev.footfall.internal.probe.fetch.Point;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.runtime.CallingConvention.MovingStacks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Moves a probe from a function's first instruction, where that is the wrong place for it. */
final class Entries {
  private final ProbedCode code;
  private final Instructions instructions;

  Entries(ProbedCode code, Instructions instructions) {
    this.code = code;
    this.instructions = instructions;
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

  /**
   * A spot, and the branches that lead back to it if it stands for a function's entry.
   *
   * @param probesBranches false if nothing will tell those from hits
   */
  List<Spot> withTurns(Spot spot, boolean probesBranches) {
    ControlFlowGraph graph =
        spot.kind() == Spot.Kind.FUNCTION ? code.graphAround(spot.address()) : null;
    // Where stacks move, a function starts again from before the spot, and has not yet passed it.
    long first = code.movingStacksAt(spot.address()) == null ? spot.entry() : spot.address();
    List<Spot> spots = new ArrayList<>(List.of(spot));
    for (Block block : graph == null ? List.<Block>of() : graph.blocks()) {
      boolean isBefore = block.last() >= spot.entry() && block.last() < spot.address();
      for (Edge edge : isBefore ? List.<Edge>of() : block.edges()) {
        if (edge.target() >= first && edge.target() <= spot.address()) {
          Condition condition = edge.kind() == Kind.TAKEN ? Condition.ending(block, code) : null;
          if (!probesBranches
              || (condition == null && edge.kind() != Kind.JUMP)
              || block.last() == spot.address()
              || instructions.obstacle(block.last()) != null) {
            return List.of(spot.usedAs(Use.HIT_OR_TURN));
          }
          spots.add(spot.movedTo(block.last(), Stage.BODY).when(condition).usedAs(Use.TURN));
        }
      }
    }
    return spots;
  }

  /** How far from a function's entry its probe may go. */
  enum Leeway {
    /** Every register must be as it was. */
    SAME_STATE,
    /** The return address must be on top of the stack. */
    EMPTY_FRAME,
    /** The frame must be known, and the function must not be leaving. */
    KNOWN_FRAME,
    ANY
  }

  /** Moves an entry on to an instruction that the kernel emulates, if one runs just as often. */
  Spot cheapened(Spot spot, Leeway leeway) {
    Block block =
        spot.kind() == Spot.Kind.FUNCTION
                && spot.address() == spot.entry()
                && code.isa() == Isa.X86_64
                && code.conventionAt(spot.address()) == null
            ? instructions.blockAround(spot.address())
            : null;
    ControlFlowGraph graph = block == null ? null : code.graphAround(spot.address());
    if (block == null || graph == null || !(graph.isComplete() || graph.explainsEveryByte())) {
      return spot;
    }
    Stage stage = Stage.ENTRY;
    for (long at = spot.address(); at <= block.last(); at = code.after(at)) {
      Bytes bytes = code.binary.elf().contentAt(at);
      if (Opcodes.isEmulated(code.isa(), bytes, 0)) {
        Spot moved = spot.movedTo(at, stage);
        return at != spot.address() && allows(leeway, moved, block) ? moved : spot;
      }
      if (!isPlain(bytes, at) || Opcodes.mayRepeat(code.isa(), bytes)) {
        break;
      }
      stage = Opcodes.isLandingMark(code.isa(), bytes) ? stage : Stage.BODY;
    }
    return spot;
  }

  private boolean isPlain(Bytes instruction, long address) {
    return code.isa().newDecoder().decode(instruction, 0, address) == Flow.PLAIN;
  }

  private boolean allows(Leeway leeway, Spot moved, Block block) {
    Point point = code.point(moved.address(), moved.stage(), List.of(), List.of());
    boolean isAllowed =
        switch (leeway) {
          case SAME_STATE -> moved.stage() == Stage.ENTRY;
          case EMPTY_FRAME -> point.registers().emptyFrame().equals(point.frameAddress());
          case KNOWN_FRAME ->
              point.frameAddress() != null
                  && (moved.address() != block.last() || block.exit() != Exit.TAIL_CALL);
          case ANY -> true;
        };
    return isAllowed
        && Objects.equals(
            code.space.functionAt(moved.address()), code.space.functionAt(moved.entry()))
        && !new Referrers(code).isJumpedInto(moved.entry(), moved.address());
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

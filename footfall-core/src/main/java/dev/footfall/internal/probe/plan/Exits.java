package dev.footfall.internal.probe.plan;

import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Gap;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.fetch.Point;
import dev.footfall.internal.probe.fetch.Point.Stage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the instructions by which a function leaves: its returns and its tail calls. */
final class Exits {
  private final ProbedCode code;
  private final Scopes scopes;
  private final Instructions instructions;
  private final Spot entry;
  private final List<Spot> found = new ArrayList<>();
  private final List<String> doubts = new ArrayList<>();

  /**
   * Whether an instruction may stand in for a return, though its return address is still signed.
   */
  private boolean allowsStandIns;

  private Exits(ProbedCode code, Scopes scopes, Instructions instructions, Spot entry) {
    this.code = code;
    this.scopes = scopes;
    this.instructions = instructions;
    this.entry = entry;
  }

  /** Warns if there may be more. */
  static List<Spot> of(Spot entry, ProbedCode code, Scopes scopes, Instructions instructions) {
    Exits exits = new Exits(code, scopes, instructions, entry);
    exits.allowsStandIns = true;
    exits.read();
    if (!exits.doubts.isEmpty()) {
      code.warn(
          entry.label()
              + ": the control-flow graph is incomplete ("
              + exits.doubts.getFirst()
              + "), so returns may be missed"
              + (code.movingStacksAt(entry.entry()) != null
                  ? ""
                  : "; --kernel-returns sees them all, but rewrites the stack"));
    }
    return exits.found;
  }

  /** The exits of the function that starts at an address. Null if there may be more. */
  static @Nullable List<Spot> ifAllKnown(
      long address, ProbedCode code, Scopes scopes, Instructions instructions) {
    Spot entry = Spot.of(address, Spot.Kind.FUNCTION, Stage.ENTRY, "", List.of());
    Exits exits = new Exits(code, scopes, instructions, entry);
    exits.read();
    return exits.doubts.isEmpty() ? exits.found : null;
  }

  private void read() {
    Function function = code.space.functionAt(entry.entry());
    if (function == null || function.address() != entry.entry()) {
      doubts.add("its extent is unknown");
      return;
    }
    ControlFlowGraph followed = code.graphOf(function);
    ControlFlowGraph graph =
        followed.explainsEveryByte()
            ? followed
            : code.space.graphOf(function, describedIn(followed));
    doubts.addAll(graph.problems());
    Set<Long> tailCalls = new HashSet<>();
    graph.calls().stream().filter(Call::tail).forEach(call -> tailCalls.add(call.site()));
    for (Block block : graph.blocks()) {
      long last = block.last();
      switch (block.exit()) {
        case RETURN ->
            add(allowsStandIns ? instructions.placeOfReturn(last) : last, Stage.RETURN, null);
        case TAIL_CALL -> addTailCall(last, null);
        case UNRESOLVED -> addUnresolved(last, followed, graph);
        case RUNS_OUT -> doubts.add("control runs past its end");
        default -> {
          if (tailCalls.contains(last)) {
            addConditionalTailCall(block);
          }
        }
      }
    }
  }

  /** Code that no branch was seen to reach is code all the same if it has a source line. */
  private long[] describedIn(ControlFlowGraph graph) {
    List<Long> starts = new ArrayList<>();
    for (Gap gap : graph.gaps()) {
      Unit unit = gap.kind() == Gap.Kind.UNREACHED ? code.unitAt(gap.address()) : null;
      if (unit != null) {
        LineTable lines = unit.lines();
        long end = gap.address() + gap.size();
        for (int row = lines.rowAt(end - 1);
            row >= 0 && lines.address(row) >= gap.address() && lines.address(row) < end;
            row--) {
          starts.add(lines.address(row));
        }
      }
    }
    return starts.stream().mapToLong(Long::longValue).toArray();
  }

  /**
   * Such a jump stays inside if the frame still stands, and leaves if there is nowhere to go
   * inside.
   */
  private void addUnresolved(long jump, ControlFlowGraph followed, ControlFlowGraph graph) {
    boolean staysInside = hasFrame(jump);
    if (!staysInside && followed.explainsEveryByte()) {
      add(jump, Stage.TAIL_CALL, null);
    } else if (!staysInside || !graph.explainsEveryByte()) {
      doubts.add("the jump at " + code.describe(jump) + " has unknown targets");
    }
  }

  private void addConditionalTailCall(Block block) {
    Condition condition = Condition.ending(block, code);
    if (condition == null) {
      doubts.add(
          "the branch at "
              + code.describe(block.last())
              + " leaves on a condition that cannot be tested");
      return;
    }
    addTailCall(block.last(), condition);
  }

  private void addTailCall(long jump, @Nullable Condition condition) {
    if (hasFrame(jump)) {
      doubts.add("the jump at " + code.describe(jump) + " takes its frame to other code");
    } else {
      add(jump, Stage.TAIL_CALL, condition);
    }
  }

  private void add(long address, Stage stage, @Nullable Condition condition) {
    String obstacle = instructions.obstacle(address);
    if (obstacle == null) {
      found.add(
          new Spot(
              address,
              Spot.Kind.EXIT,
              stage,
              entry.label(),
              entry.entry(),
              scopes.ofFunctionAt(address),
              null,
              condition,
              Use.HIT));
    } else {
      doubts.add("the exit at " + code.describe(address) + " is " + obstacle);
    }
  }

  private boolean hasFrame(long address) {
    Point point = code.point(address, Stage.BODY, List.of(), List.of());
    Fetch frame = point.frameAddress();
    return frame != null && !frame.equals(point.registers().emptyFrame());
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.probe.fetch.Point.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where calls that end in a tail call come back to their callers. */
final class Returns {
  private static final int MAX_FOLLOWED = 32;
  private static final int MAX_RESUMPTIONS = 128;

  private final ProbedCode code;
  private final Scopes scopes;
  private final Instructions instructions;
  private final Imports imports;
  final ReturnSafety safety;

  Returns(ProbedCode code, Scopes scopes, Instructions instructions) {
    this.code = code;
    this.scopes = scopes;
    this.instructions = instructions;
    imports = new Imports(code);
    safety = new ReturnSafety(code, imports);
  }

  /**
   * Some functions' exits, and after them the further spots that their tail calls need.
   *
   * @param sparesStacks whether stacks are recorded, which a kernel's return probe would cut short
   */
  List<Spot> throughTailCalls(List<Spot> exits, boolean sparesStacks) {
    List<Spot> own = new ArrayList<>();
    List<Spot> further = new ArrayList<>();
    Map<Long, Spot> unfollowed = new HashMap<>();
    for (Spot exit : exits) {
      if (exit.stage() != Stage.TAIL_CALL) {
        own.add(exit);
        continue;
      }
      Call jump = callAt(exit.address());
      boolean isSafe =
          jump != null && exit.condition() == null && safety.holdsFrom(jump, exit.entry());
      List<Spot> returns = isSafe && !sparesStacks ? null : returnsAfter(exit);
      if (returns != null) {
        own.add(exit.usedAs(Use.FOLLOWED_JUMP));
        further.addAll(returns);
      } else if (isSafe) {
        own.add(exit.asKernelReturn());
      } else {
        own.add(exit.usedAs(Use.JUMP));
        unfollowed.put(exit.entry(), exit);
      }
    }
    own.addAll(further);
    own.addAll(resumptions(unfollowed));
    return own;
  }

  /** The returns of all that a tail call leads to. Null unless every one is known. */
  private @Nullable List<Spot> returnsAfter(Spot first) {
    List<Spot> returns = new ArrayList<>();
    Set<Long> seen = new HashSet<>();
    Deque<Spot> jumps = new ArrayDeque<>(List.of(first));
    while (!jumps.isEmpty()) {
      long callee = calleeOf(jumps.pop());
      if (callee == 0 || callee == first.entry() || seen.size() > MAX_FOLLOWED) {
        return null;
      }
      List<Spot> exits =
          seen.add(callee) ? Exits.ifAllKnown(callee, code, scopes, instructions) : List.of();
      if (exits == null) {
        return null;
      }
      for (Spot exit : exits) {
        if (exit.stage() == Stage.TAIL_CALL) {
          jumps.push(exit);
        } else {
          returns.add(endOf(first, exit.address(), Stage.RETURN, Use.CALLEE_RETURN));
        }
      }
    }
    return returns;
  }

  /** 0 unless it is in this binary. */
  private long calleeOf(Spot exit) {
    Call jump = callAt(exit.address());
    if (jump == null) {
      return 0;
    }
    String name = imports.nameOf(jump);
    if (name != null) {
      return imports.ownDefinition(name);
    }
    return jump.kind() == Call.Kind.DIRECT ? jump.target() : 0;
  }

  private List<Spot> resumptions(Map<Long, Spot> jumpsByFunction) {
    List<Spot> found = new ArrayList<>();
    if (jumpsByFunction.isEmpty()) {
      return found;
    }
    for (Call call : new Referrers(code).callsOf(jumpsByFunction.keySet())) {
      Spot jump = jumpsByFunction.get(call.target());
      long next = code.after(call.site());
      if (jump != null
          && found.size() < MAX_RESUMPTIONS
          && instructions.obstacle(next) == null
          && meansReturn(call, next)) {
        found.add(endOf(jump, next, Stage.RETURNED, Use.RESUMPTION));
      }
    }
    return found;
  }

  /** After an exception, control that comes another way would pass for the call's return. */
  private boolean meansReturn(Call call, long next) {
    ControlFlowGraph graph = code.graphAround(call.site());
    if (graph == null || instructions.blockAround(next) == null) {
      return false;
    }
    for (Block block : code.catchesExceptions() ? graph.blocks() : List.<Block>of()) {
      if (block.last() != call.site()
          && block.edges().stream().anyMatch(edge -> edge.target() == next)) {
        return false;
      }
    }
    return true;
  }

  /** It keeps the jump's scopes, which give the type of the result. */
  private static Spot endOf(Spot jump, long address, Stage stage, Use use) {
    return jump.movedTo(address, stage).when(null).usedAs(use);
  }

  private @Nullable Call callAt(long site) {
    ControlFlowGraph graph = code.graphAround(site);
    return graph == null
        ? null
        : graph.calls().stream().filter(call -> call.site() == site).findFirst().orElse(null);
  }
}

package dev.footfall.internal.model.code;

import dev.footfall.inspect.BasicBlock.Exit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was found by following the branches of one function.
 *
 * @param parts the function proper, then any parts that were split off it
 * @param blocks part by part, and within a part in order of address
 * @param loops each after the one that it lies in
 * @param calls in order of address from the entry on. A recursive call is here, and is not an edge.
 * @param gaps in the same order as the blocks
 * @param problems what could not be read or decoded, one line each
 */
public record ControlFlowGraph(
    List<CodePart> parts,
    List<Block> blocks,
    List<Loop> loops,
    List<Call> calls,
    List<Gap> gaps,
    List<String> problems) {
  /** Whether every way into a block and out of the function is known. */
  public boolean isComplete() {
    for (Block block : blocks) {
      if (block.exit() == Exit.UNRESOLVED) {
        return false;
      }
    }
    return problems.isEmpty();
  }

  /**
   * Whether every byte is known to be an instruction, padding or a table. If so, an unresolved jump
   * hides no code, and no return has been missed.
   */
  public boolean explainsEveryByte() {
    for (Gap gap : gaps) {
      if (gap.kind() == Gap.Kind.UNREACHED) {
        return false;
      }
    }
    return problems.isEmpty();
  }

  public @Nullable CodePart partAt(long address) {
    for (CodePart part : parts) {
      if (part.contains(address)) {
        return part;
      }
    }
    return null;
  }

  /** The part that one of this graph's blocks or gaps lies in. */
  public CodePart partOf(long address) {
    CodePart part = partAt(address);
    if (part == null) {
      throw new IllegalArgumentException("the address is outside the function");
    }
    return part;
  }
}

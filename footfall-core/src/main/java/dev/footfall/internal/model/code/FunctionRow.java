package dev.footfall.internal.model.code;

import dev.footfall.inspect.BasicBlock.Exit;
import org.jspecify.annotations.Nullable;

/**
 * One line of a list of functions.
 *
 * @param shape null unless graphs were asked for
 */
public record FunctionRow(FunctionInfo function, @Nullable Shape shape) {
  /** The size of a graph. */
  public record Shape(
      int instructions, int blocks, int edges, int loops, int calls, int unresolvedJumps) {
    public static Shape of(ControlFlowGraph graph) {
      int instructions = 0;
      int edges = 0;
      int unresolved = 0;
      for (Block block : graph.blocks()) {
        CodePart part = graph.partOf(block.address());
        for (long address = block.address();
            address != block.end();
            address += part.lengthAt(address)) {
          instructions++;
        }
        edges += block.edges().size();
        unresolved += block.exit() == Exit.UNRESOLVED ? 1 : 0;
      }
      return new Shape(
          instructions,
          graph.blocks().size(),
          edges,
          graph.loops().size(),
          graph.calls().size(),
          unresolved);
    }
  }
}

package dev.footfall.internal.analysis.pgo.binary;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.tables.RangeIndex;
import java.util.List;

/** The basic blocks of a function, in the order of their addresses. A call does not end one. */
public final class Blocks {
  private final long[] starts;
  private final long end;

  /** {@code entered} are addresses that control is known to have jumped to. */
  public Blocks(CodeSpace space, Symbol symbol, long... entered) {
    end = symbol.end();
    Function function =
        new Function(symbol.name(), symbol.address(), symbol.size(), Function.Origin.SYMBOL);
    LongArrayList leaders = LongArrayList.from(entered);
    leaders.add(symbol.address());
    List<Block> blocks = space.graphOf(function, entered).blocks();
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      boolean runsOn =
          block.exit() == Exit.FALL_THROUGH
              || (i + 1 < blocks.size() && isTwoWayBranch(block, blocks.get(i + 1)));
      if (!runsOn) {
        leaders.add(block.end());
      }
      for (Edge edge : block.edges()) {
        if (!runsOn || edge.target() != block.end()) {
          leaders.add(edge.target());
        }
      }
    }
    leaders.removeAll(leader -> !symbol.contains(leader));
    starts = Addresses.ascending(leaders);
  }

  public int count() {
    return starts.length;
  }

  public long start(int block) {
    return starts[block];
  }

  public long end(int block) {
    return block + 1 < starts.length ? starts[block + 1] : end;
  }

  /** The block that holds an address of the function. */
  public int at(long address) {
    return RangeIndex.floor(starts, 0, starts.length, address);
  }

  /** BOLT takes a conditional branch and the jump right after it as the end of one block. */
  private static boolean isTwoWayBranch(Block block, Block next) {
    return block.exit() == Exit.BRANCH && next.exit() == Exit.JUMP && next.last() == block.end();
  }
}

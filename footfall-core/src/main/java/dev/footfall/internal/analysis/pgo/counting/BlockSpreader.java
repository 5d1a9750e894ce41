package dev.footfall.internal.analysis.pgo.counting;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.pgo.binary.Blocks;
import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.symbols.Symbol;
import dev.footfall.internal.tables.PairCounts;
import java.util.List;

/**
 * Estimates counts from samples without branches. All of a block's instructions run equally often,
 * so its samples are shared among them.
 */
public final class BlockSpreader {
  /** About as many as one stack of 32 branches covers, so that both kinds of sample can merge. */
  private static final long INSTRUCTIONS_A_SAMPLE = 256;

  private BlockSpreader() {}

  public static void spread(
      PairCounts hits, ProfiledBinary target, CodeSpace space, BranchCounts result) {
    List<PairCounts.Entry> sorted = hits.sorted();
    for (int next = 0; next < sorted.size(); ) {
      long address = sorted.get(next).first();
      Symbol function = target.binary().functionAt(address);
      if (function == null || !function.contains(address)) {
        function = new Symbol("", address, 1);
      }
      Blocks blocks = new Blocks(space, function);
      long[] samples = new long[blocks.count()];
      for (; next < sorted.size() && function.contains(sorted.get(next).first()); next++) {
        int block = blocks.at(sorted.get(next).first());
        samples[block] = PairCounts.sum(samples[block], sorted.get(next).count());
      }
      for (int block = 0; block < samples.length; block++) {
        if (samples[block] > 0) {
          addBlock(target.code(), blocks, block, samples[block], result);
        }
      }
    }
  }

  private static void addBlock(
      CodeMap code, Blocks blocks, int block, long samples, BranchCounts result) {
    LongArrayList instructions = new LongArrayList();
    code.forEach(blocks.start(block), blocks.end(block), (at, _) -> instructions.add(at));
    if (instructions.isEmpty()) {
      return;
    }
    long count =
        Math.ceilDiv(PairCounts.product(samples, INSTRUCTIONS_A_SAMPLE), instructions.size());
    result.addRange(instructions.get(0), instructions.get(instructions.size() - 1), count);
    if (block == 0) {
      result.addBranch(BranchCounts.EXTERNAL, blocks.start(0), count);
    }
  }
}

package dev.footfall.internal.export.code;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import dev.footfall.internal.model.code.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A listing's loops with their weights. A loop goes by the label of its header. */
final class RankedLoops {
  /** One loop. Its total counts the loops inside it, and its own weight does not. */
  static final class Ranked {
    final Loop loop;
    final String label;
    final @Nullable ListedLine line;
    final @Nullable Ranked outer;
    long total;
    long own;

    private Ranked(Loop loop, ListedBlock header, @Nullable Ranked outer) {
      this.loop = loop;
      this.outer = outer;
      label = header.label();
      List<SourceFrame> frames =
          header.instructions().isEmpty() ? List.of() : header.instructions().getFirst().frames();
      line = ListedLine.of(frames);
    }

    /** For example {@code 12 blocks, in loop B3}. */
    String describe() {
      return Text.count(loop.blocks().size(), "block")
          + (outer == null ? "" : ", in loop " + outer.label);
    }
  }

  /** Heaviest first. With samples, only those that have some. */
  final List<Ranked> ranked = new ArrayList<>();

  private final LongObjectHashMap<Ranked> innermost = new LongObjectHashMap<>();

  RankedLoops(Listing listing) {
    if (listing.graph().loops().isEmpty()) {
      return;
    }
    LongObjectHashMap<ListedBlock> blocks = new LongObjectHashMap<>(listing.blocks().size());
    listing.blocks().forEach(block -> blocks.put(block.block().address(), block));
    for (Loop loop : listing.graph().loops()) {
      ListedBlock header = blocks.get(loop.header());
      if (header != null) {
        Ranked entry = new Ranked(loop, header, innermost.get(loop.header()));
        loop.blocks().forEach(block -> innermost.put(block, entry));
        ranked.add(entry);
      }
    }
    for (ListedBlock block : listing.blocks()) {
      Ranked own = around(block.block().address());
      long weight = listing.weightOf(block);
      if (own != null) {
        own.own += weight;
      }
      for (Ranked loop = own; loop != null; loop = loop.outer) {
        loop.total += weight;
      }
    }
    ranked.removeIf(loop -> listing.heat() != null && loop.total == 0);
    ranked.sort((a, b) -> Long.compare(b.total, a.total));
  }

  /** The innermost loop that a block lies in. */
  @Nullable Ranked around(long block) {
    return innermost.get(block);
  }
}

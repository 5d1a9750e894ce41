package dev.footfall.internal.flow.trace;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.image.Span;
import org.jspecify.annotations.Nullable;

/** What one thread of the decoder knows of the code of one process in one mode. */
final class KnownCode {
  /** The numbers that {@link RunCache} gave to addresses here. */
  final LongIntHashMap places = new LongIntHashMap();

  private final LongObjectHashMap<DecodedBlock> blocks = new LongObjectHashMap<>();
  private final BlockReader reader;

  KnownCode(BlockReader reader) {
    this.reader = reader;
  }

  /** The block at an address and a time, or null: then {@link #problem} says why. */
  @Nullable DecodedBlock blockAt(long moment, long address) {
    DecodedBlock block = blocks.get(address);
    if (block != null && block.source().from() <= moment && moment < block.source().until()) {
      return block;
    }
    block = reader.read(moment, address);
    if (block != null) {
      blocks.put(address, block);
    }
    return block;
  }

  Span spanAt(long moment, long address) {
    return reader.spanAt(moment, address);
  }

  String problem() {
    return reader.problem();
  }
}

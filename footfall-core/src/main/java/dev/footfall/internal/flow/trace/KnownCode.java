package dev.footfall.internal.flow.trace;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.Span;
import org.jspecify.annotations.Nullable;

/** What one thread of the decoder knows of the code of one process in one mode. */
final class KnownCode {
  /** An address that goes through more states between two timestamps counts as replaced. */
  private static final int MOST_STATES = 4096;

  /** The numbers that {@link RunCache} gave to addresses here. */
  final LongIntHashMap places = new LongIntHashMap();

  private final LongObjectHashMap<DecodedBlock> blocks = new LongObjectHashMap<>();
  private final BlockReader reader;

  /** Blocks that are the only code at their address in a window, though not there throughout. */
  private LongObjectHashMap<DecodedBlock> soleBlocks = new LongObjectHashMap<>();

  private TimeWindow soleIn = TimeWindow.ALL;
  private BlockReader.Problem problem = new BlockReader.Problem(FlowGap.Kind.MISSING_CODE, "");

  KnownCode(BlockReader reader) {
    this.reader = reader;
  }

  /** The one block that an address had in a window, or null: then {@link #problem} says why. */
  @Nullable DecodedBlock blockAt(TimeWindow window, long address) {
    DecodedBlock block = blocks.get(address);
    if (block != null && window.liesWithin(block.source().from(), block.source().until())) {
      return block;
    }
    if (!soleIn.coversSameAs(window)) {
      soleIn = window;
      soleBlocks = soleBlocks.isEmpty() ? soleBlocks : new LongObjectHashMap<>();
    }
    block = soleBlocks.get(address);
    if (block == null && (block = readSole(window, address)) != null) {
      boolean lasts = window.liesWithin(block.source().from(), block.source().until());
      (lasts ? blocks : soleBlocks).put(address, block);
    }
    return block;
  }

  /** The block that an address had as a window opened, if any. */
  @Nullable DecodedBlock firstBlockAt(TimeWindow window, long address) {
    return reader.read(window.from(), address);
  }

  /** What was last mapped at an address in a window. */
  Span spanAt(TimeWindow window, long address) {
    return reader.spanAt(window.until() - 1, address);
  }

  BlockReader.Problem problem() {
    return problem;
  }

  /** The flow cannot have been at an address while that had no code, so such times are passed. */
  private @Nullable DecodedBlock readSole(TimeWindow window, long address) {
    DecodedBlock sole = null;
    boolean hadUnknownCode = false;
    int states = 0;
    for (long moment = window.from(); moment < window.until(); moment = reader.until()) {
      DecodedBlock block = reader.read(moment, address);
      if (block == null && (!hadUnknownCode || !reader.foundNoCode())) {
        problem = reader.problem();
        hadUnknownCode = !reader.foundNoCode();
      }
      boolean differs = block != null && sole != null && !sole.agreesWith(block);
      sole = sole == null || (block != null && block.end() < sole.end()) ? block : sole;
      if (differs || (sole != null && hadUnknownCode) || ++states > MOST_STATES) {
        problem =
            new BlockReader.Problem(
                FlowGap.Kind.REPLACED_CODE,
                "the code at " + Text.hex(address) + " changed between two timestamps");
        return null;
      }
    }
    return sole;
  }
}

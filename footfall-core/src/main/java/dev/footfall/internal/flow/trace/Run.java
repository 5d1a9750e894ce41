package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.pt.PacketEvent;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that one packet leads through from one place; at least one. A listener is handed the
 * same run again and again, and can keep what it works out about it in the {@link #memo}.
 */
public final class Run {
  /** The same for all runs of one cache, which tells them apart by small numbers. */
  final Object family;

  final int number;

  private final DecodedBlock[] blocks;
  private final long end;
  private final @Nullable Mapping endMapping;
  private final int instructions;
  private @Nullable Object memo;

  Run(Object family, int number, DecodedBlock[] blocks, long end, @Nullable Mapping endMapping) {
    this.family = family;
    this.number = number;
    this.blocks = blocks;
    this.endMapping = endMapping;
    this.end = end;
    int count = 0;
    for (DecodedBlock block : blocks) {
      count += block.instructions();
    }
    instructions = count;
  }

  public int size() {
    return blocks.length;
  }

  public DecodedBlock block(int index) {
    return blocks[index];
  }

  public int instructions() {
    return instructions;
  }

  /**
   * Where control went from a block, or {@link PacketEvent#NO_ADDRESS} if the trace does not say.
   */
  public long next(int index) {
    return index + 1 < blocks.length ? blocks[index + 1].address() : end;
  }

  /** What is mapped at {@link #next}, if anything. */
  public @Nullable Mapping nextMapping(int index) {
    return index + 1 < blocks.length ? blocks[index + 1].mapping() : endMapping;
  }

  /** Whether a block ended in a branch that was taken, to an address that is known. */
  public boolean branches(int index) {
    DecodedBlock block = blocks[index];
    Flow flow = block.flow();
    if (next(index) == PacketEvent.NO_ADDRESS || flow == Flow.PLAIN || flow == Flow.PTWRITE) {
      return false;
    }
    return next(index) != block.end() || (flow != Flow.CONDITIONAL && flow != Flow.CALL);
  }

  /** Null until set. It belongs to the one listener of a decoding. */
  public @Nullable Object memo() {
    return memo;
  }

  public void setMemo(@Nullable Object memo) {
    this.memo = memo;
  }
}

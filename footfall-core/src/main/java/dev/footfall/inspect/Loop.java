package dev.footfall.inspect;

import dev.footfall.internal.diagnostics.Text;
import java.util.List;

/** Blocks that can all reach one another. Immutable. */
public final class Loop {
  private final dev.footfall.internal.model.code.Loop loop;

  Loop(dev.footfall.internal.model.code.Loop loop) {
    this.loop = loop;
  }

  /** The address of the block at which it is entered; the first, if there are several. */
  public long header() {
    return loop.header();
  }

  /** The addresses of its blocks in ascending order, those of inner loops included. */
  public List<Long> blocks() {
    return List.copyOf(loop.blocks());
  }

  /** 1 for a loop that lies in no other. */
  public int depth() {
    return loop.depth();
  }

  /** Its header and size, for people. */
  @Override
  public String toString() {
    return "loop of " + Text.count(loop.blocks().size(), "block") + " at " + Text.hex(header());
  }
}

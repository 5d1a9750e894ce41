package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;

/** One function's bytecode, which the interpreter runs and baseline code stands for. */
final class Bytecode {
  final long shared;
  final JsFunction function;
  final int length;
  final Checks checks = new Checks();

  private PositionTable positions = PositionTable.EMPTY;

  /** Two for each row of the positions: interpreted and compiled. 0 until it is asked for. */
  private long[] frameOfRow = new long[2];

  Bytecode(long shared, JsFunction function, int length) {
    this.shared = shared;
    this.function = function;
    this.length = length;
  }

  boolean hasPositions() {
    return positions.size() > 0;
  }

  void setPositions(PositionTable table) {
    positions = table;
    frameOfRow = new long[2 * (table.size() + 1)];
  }

  /** An offset that is outside the bytecode stands for the function's first line. */
  long frameAt(int offset, FrameKind kind, NamedFrames frames) {
    int row = offset < 0 || offset >= length ? 0 : positions.rowAt(offset);
    int index = 2 * row + (kind == FrameKind.INTERPRETED ? 0 : 1);
    if (frameOfRow[index] == 0) {
      frameOfRow[index] = function.frameAt(positions.positionOf(row), kind, frames);
    }
    return frameOfRow[index];
  }
}

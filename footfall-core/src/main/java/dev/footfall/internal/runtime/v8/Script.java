package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;

/** A source text, of which only the name and the starts of the lines are kept. */
final class Script {
  final String name;
  private final int firstLine;
  private final int firstColumn;

  /** Empty if the source could not be read. */
  private final int[] lineStarts;

  /** The first line and column count from 0, and are 0 unless the text is part of another. */
  Script(String name, int firstLine, int firstColumn, int[] lineStarts) {
    this.name = name;
    this.firstLine = firstLine;
    this.firstColumn = firstColumn;
    this.lineStarts = lineStarts;
  }

  int lineCount() {
    return lineStarts.length;
  }

  /** From 1, or 0 if unknown. */
  int lineOf(int position) {
    return lineStarts.length == 0 ? 0 : firstLine + indexOf(position) + 1;
  }

  /** From 1, or 0 if unknown. */
  int columnOf(int position) {
    if (lineStarts.length == 0) {
      return 0;
    }
    int index = indexOf(position);
    return Math.max(0, position) - lineStarts[index] + (index == 0 ? firstColumn : 0) + 1;
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(lineStarts, Math.max(0, position));
    return found >= 0 ? found : -found - 2;
  }

  /** Finds where lines start, by JavaScript's rules, in a text that comes in pieces. */
  static final class Lines {
    private static final int MOST_LINES = 4 << 20;
    private static final char LINE_SEPARATOR = 0x2028;
    private static final char PARAGRAPH_SEPARATOR = 0x2029;

    private final IntArrayList starts = IntArrayList.from(0);
    private int passed;
    private int lastReturn = Integer.MIN_VALUE;

    void add(String piece) {
      char[] text = piece.toCharArray();
      for (int i = 0; i < text.length; i++) {
        char c = text[i];
        if (c <= '\r' || c >= LINE_SEPARATOR) {
          see(c, passed + i);
        }
      }
      passed += text.length;
      Heap.require(starts.size() <= MOST_LINES);
    }

    private void see(char c, int position) {
      if (c == '\n' && lastReturn == position - 1) {
        starts.set(starts.size() - 1, position + 1);
      } else if (c == '\n' || c == '\r' || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR) {
        starts.add(position + 1);
        lastReturn = c == '\r' ? position : lastReturn;
      }
    }

    int[] starts() {
      return starts.toArray();
    }
  }
}

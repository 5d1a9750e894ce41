package dev.footfall.internal.export.code;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.tables.RadixOrder;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Draws jumps as lines in the margin of a listing. All jumps to one row share a line. Every jump
 * ends in its direction and every target in a head, even where no lane is left for their line.
 */
final class Arrows {
  /** Beyond this many, lines are harder to follow than labels, so the longest are left out. */
  private static final int MAX_LANES = 8;

  private static final class Line {
    final int target;
    final IntArrayList sources = new IntArrayList();
    int top;
    int bottom;

    Line(int target) {
      this.target = target;
      top = target;
      bottom = target;
    }
  }

  private final @Nullable Line[] linesByTarget;

  Arrows(int rows) {
    linesByTarget = new Line[rows];
  }

  void add(int fromRow, int toRow) {
    Line line = linesByTarget[toRow];
    if (line == null) {
      line = new Line(toRow);
      linesByTarget[toRow] = line;
    }
    line.sources.add(fromRow);
    line.top = Math.min(line.top, fromRow);
    line.bottom = Math.max(line.bottom, fromRow);
  }

  /** The direction that a margin ends in, or nothing if its row does not jump. */
  static String directionIn(String margin) {
    return margin.endsWith("↑") || margin.endsWith("↓")
        ? margin.substring(margin.length() - 1)
        : "";
  }

  /** The margin of each row. All have one width, which is 0 if nothing jumps. */
  Margin draw(boolean withLines) {
    List<Line> lines = new ArrayList<>();
    for (Line line : linesByTarget) {
      if (line != null) {
        lines.add(line);
      }
    }
    List<List<Line>> lanes = withLines ? assignLanes(lines) : List.of();
    int width = lines.isEmpty() ? 0 : lanes.size() + (withLines ? 2 : 1);
    Margin margin = new Margin(linesByTarget.length, width);
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (Line line : lanes.get(lane)) {
        margin.drawLine(line, lanes.size() - 1 - lane);
      }
    }
    lines.forEach(margin::drawEnds);
    return margin;
  }

  /** The shortest lines get the innermost lanes. */
  private List<List<Line>> assignLanes(List<Line> lines) {
    long[] lengths = new long[lines.size()];
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = (long) lines.get(i).bottom - lines.get(i).top;
    }
    List<List<Line>> lanes = new ArrayList<>();
    List<BitSet> taken = new ArrayList<>();
    for (int i : RadixOrder.of(lengths, lengths.length)) {
      Line line = lines.get(i);
      int lane = 0;
      while (lane < lanes.size() && taken.get(lane).previousSetBit(line.bottom) >= line.top) {
        lane++;
      }
      if (lane == lanes.size() && lane < MAX_LANES) {
        lanes.add(new ArrayList<>());
        taken.add(new BitSet(linesByTarget.length));
      }
      if (lane < lanes.size()) {
        lanes.get(lane).add(line);
        taken.get(lane).set(line.top, line.bottom + 1);
      }
    }
    return lanes;
  }

  /** The margin of each row. */
  static final class Margin extends AbstractList<String> {
    private final int height;
    private final int width;

    /** One row after another. */
    private final char[] cells;

    private Margin(int height, int width) {
      this.height = height;
      this.width = width;
      cells = new char[height * width];
      Arrays.fill(cells, ' ');
    }

    private void drawLine(Line line, int column) {
      for (int row = line.top; row <= line.bottom; row++) {
        cells[row * width + column] = '│';
      }
      for (int i = 0; i < line.sources.size(); i++) {
        connect(line, line.sources.get(i), column);
      }
      connect(line, line.target, column);
    }

    private void drawEnds(Line line) {
      cells[(line.target + 1) * width - 1] = '>';
      for (int i = 0; i < line.sources.size(); i++) {
        int source = line.sources.get(i);
        cells[(source + 1) * width - 1] = source > line.target ? '↑' : '↓';
      }
    }

    private void connect(Line line, int row, int column) {
      int start = row * width;
      cells[start + column] = row == line.top ? '┌' : row == line.bottom ? '└' : '├';
      for (int i = start + column + 1; i < start + width; i++) {
        if (cells[i] == ' ' || cells[i] == '│') {
          cells[i] = '─';
        }
      }
    }

    @Override
    public int size() {
      return height;
    }

    @Override
    public String get(int row) {
      return new String(cells, row * width, width);
    }

    /** With a space after it, unless it is empty. */
    void addTo(Utf8Lines text, int row) {
      if (width > 0) {
        text.addDrawing(cells, row * width, (row + 1) * width);
        text.spaces(1);
      }
    }
  }
}

package dev.footfall.internal.export.code;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Draws jumps as lines in the margin of a listing. All jumps to one row share a line. Every jump
 * ends in its direction and every target in a head, even where no lane is left for their line.
 */
final class Arrows {
  /** Beyond this many, lines are harder to follow than labels, so the longest are left out. */
  private static final int MAX_LANES = 8;

  private static final class Line {
    final int target;
    final List<Integer> sources = new ArrayList<>();
    int top;
    int bottom;

    Line(int target) {
      this.target = target;
      top = target;
      bottom = target;
    }
  }

  private final Map<Integer, Line> linesByTarget = new TreeMap<>();

  void add(int fromRow, int toRow) {
    Line line = linesByTarget.computeIfAbsent(toRow, Line::new);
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
  List<String> draw(int rows, boolean withLines) {
    List<List<Line>> lanes = withLines ? assignLanes() : List.of();
    int width = linesByTarget.isEmpty() ? 0 : lanes.size() + (withLines ? 2 : 1);
    char[][] margin = new char[rows][width];
    for (char[] row : margin) {
      Arrays.fill(row, ' ');
    }
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (Line line : lanes.get(lane)) {
        draw(line, lanes.size() - 1 - lane, margin);
      }
    }
    for (Line line : linesByTarget.values()) {
      margin[line.target][width - 1] = '>';
      line.sources.forEach(source -> margin[source][width - 1] = source > line.target ? '↑' : '↓');
    }
    List<String> drawn = new ArrayList<>(rows);
    for (char[] row : margin) {
      drawn.add(new String(row));
    }
    return drawn;
  }

  private List<List<Line>> assignLanes() {
    List<Line> lines = new ArrayList<>(linesByTarget.values());
    lines.sort(Comparator.comparingInt(line -> line.bottom - line.top));
    List<List<Line>> lanes = new ArrayList<>();
    List<BitSet> taken = new ArrayList<>();
    for (Line line : lines) {
      int lane = 0;
      while (lane < lanes.size() && !taken.get(lane).get(line.top, line.bottom + 1).isEmpty()) {
        lane++;
      }
      if (lane == lanes.size() && lane < MAX_LANES) {
        lanes.add(new ArrayList<>());
        taken.add(new BitSet());
      }
      if (lane < lanes.size()) {
        lanes.get(lane).add(line);
        taken.get(lane).set(line.top, line.bottom + 1);
      }
    }
    return lanes;
  }

  private static void draw(Line line, int column, char[][] margin) {
    for (int row = line.top; row <= line.bottom; row++) {
      margin[row][column] = '│';
    }
    for (int source : line.sources) {
      connect(line, source, column, margin[source]);
    }
    connect(line, line.target, column, margin[line.target]);
  }

  private static void connect(Line line, int row, int column, char[] cells) {
    cells[column] = row == line.top ? '┌' : row == line.bottom ? '└' : '├';
    for (int i = column + 1; i < cells.length; i++) {
      if (cells[i] == ' ' || cells[i] == '│') {
        cells[i] = '─';
      }
    }
  }
}

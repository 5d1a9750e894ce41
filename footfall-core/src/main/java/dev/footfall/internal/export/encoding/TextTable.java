package dev.footfall.internal.export.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Lines up columns of text. Cells are made safe for a terminal. */
public final class TextTable {
  /** A longer cell pushes the rest of its own row aside, rather than widening every row. */
  private static final int MAX_PADDED_WIDTH = 60;

  private final int numberColumns;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();

  /** The first {@code numberColumns} are aligned to the right. */
  public TextTable(int numberColumns) {
    this.numberColumns = numberColumns;
  }

  public TextTable row(String... cells) {
    return row(List.of(cells));
  }

  public TextTable row(List<String> cells) {
    for (int column = 0; column < cells.size(); column++) {
      if (column == widths.size()) {
        widths.add(0);
      }
      int width = cells.get(column).length();
      if (width <= MAX_PADDED_WIDTH && width > widths.get(column)) {
        widths.set(column, width);
      }
    }
    rows.add(cells);
    return this;
  }

  public void writeTo(OutputStream out) throws IOException {
    for (List<String> cells : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < cells.size(); column++) {
        String cell = cells.get(column);
        String padding = " ".repeat(Math.max(0, widths.get(column) - cell.length()));
        line.append(column == 0 ? "" : "  ")
            .append(column < numberColumns ? padding + cell : cell + padding);
      }
      line(out, line.toString().stripTrailing());
    }
  }

  /** Writes one line of text, made safe for a terminal. */
  public static void line(OutputStream out, String text) throws IOException {
    out.write(Text.printable(text).getBytes(UTF_8));
    out.write('\n');
  }
}

package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.model.code.FunctionRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import tools.jackson.core.JsonGenerator;

/** Writes a list of functions as text, JSON or HTML. */
public final class FunctionList {
  private record Column(String title, boolean isText, Function<FunctionRow, String> cell) {}

  private record Measure(String title, String key, ToIntFunction<FunctionRow.Shape> value) {}

  private static final List<Measure> MEASURES =
      List.of(
          new Measure("Instructions", "instruction_count", FunctionRow.Shape::instructions),
          new Measure("Blocks", "block_count", FunctionRow.Shape::blocks),
          new Measure("Edges", "edge_count", FunctionRow.Shape::edges),
          new Measure("Loops", "loop_count", FunctionRow.Shape::loops),
          new Measure("Calls", "call_count", FunctionRow.Shape::calls),
          new Measure("Unresolved", "unresolved_jump_count", FunctionRow.Shape::unresolvedJumps));

  private FunctionList() {}

  public static void writeText(List<FunctionRow> rows, OutputStream out) throws IOException {
    List<Column> columns = columns(rows);
    TextTable table =
        new TextTable((int) columns.stream().filter(column -> !column.isText).count());
    table.row(columns.stream().map(Column::title).toList());
    for (FunctionRow row : rows) {
      List<String> cells = new ArrayList<>(columns.size());
      columns.forEach(column -> cells.add(column.cell.apply(row)));
      table.row(cells);
    }
    table.writeTo(out);
  }

  public static void writeHtml(String title, List<FunctionRow> rows, OutputStream out)
      throws IOException {
    List<Column> columns = columns(rows);
    StaticPage.begin(title, out);
    out.write(("<h1>" + StaticPage.escape(title) + "</h1>\n<table>\n").getBytes(UTF_8));
    tableRow(columns, "th", Column::title, out);
    for (FunctionRow row : rows) {
      tableRow(columns, "td", column -> column.cell.apply(row), out);
    }
    out.write("</table>\n".getBytes(UTF_8));
    StaticPage.end(out);
  }

  private static void tableRow(
      List<Column> columns, String tag, Function<Column, String> cells, OutputStream out)
      throws IOException {
    StringBuilder html = new StringBuilder("<tr>");
    for (Column column : columns) {
      html.append('<').append(tag).append(column.isText ? " class=\"text\">" : ">");
      html.append(StaticPage.escape(cells.apply(column))).append("</").append(tag).append('>');
    }
    out.write(html.append("</tr>\n").toString().getBytes(UTF_8));
  }

  public static void writeJson(List<FunctionRow> rows, OutputStream out) throws IOException {
    Json.document(
        out,
        json -> {
          json.writeStartArray();
          rows.forEach(row -> object(row, json));
          json.writeEndArray();
        });
  }

  private static void object(FunctionRow row, JsonGenerator json) {
    json.writeStartObject();
    ListingJson.identity(row.function(), json);
    if (row.shape() != null) {
      for (Measure measure : MEASURES) {
        json.writeNumberProperty(measure.key, measure.value.applyAsInt(row.shape()));
      }
    }
    json.writeEndObject();
  }

  /** Only the columns that say something about these rows. */
  private static List<Column> columns(List<FunctionRow> rows) {
    boolean shapes = false;
    boolean tiers = false;
    boolean files = false;
    for (FunctionRow row : rows) {
      shapes |= row.shape() != null;
      tiers |= row.function().compilation() != null;
      files |= !row.function().file().equals(rows.getFirst().function().file());
    }
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("Address", false, row -> Text.hex(row.function().address())));
    columns.add(new Column("Size", false, row -> Long.toString(row.function().size())));
    for (Measure measure : shapes ? MEASURES : List.<Measure>of()) {
      columns.add(
          new Column(
              measure.title,
              false,
              row ->
                  row.shape() == null
                      ? ""
                      : Integer.toString(measure.value.applyAsInt(row.shape()))));
    }
    if (tiers) {
      columns.add(new Column("Compiled", true, row -> tier(row.function())));
    }
    if (files) {
      columns.add(new Column("File", true, row -> Text.baseName(row.function().file())));
    }
    columns.add(new Column("Function", true, row -> row.function().signature()));
    return columns;
  }

  private static String tier(FunctionInfo function) {
    return function.compilation() == null ? "" : function.compilation().describe();
  }
}

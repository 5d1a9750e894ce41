package dev.footfall.internal.export.stacks;

import static dev.footfall.internal.export.stacks.DiffSummary.percent;
import static dev.footfall.internal.export.stacks.DiffSummary.signed;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.Comparison;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes a comparison as a table, for a terminal or for a pull request. */
public final class DiffWriter {
  /** The heaviest unchanged functions are shown as far as this row. Real changes always are. */
  private static final int NOISE_ROWS = 15;

  private static final int MARKDOWN_ROWS = 10;

  private DiffWriter() {}

  public static void writeTable(Comparison comparison, OutputStream out) throws IOException {
    for (String line : DiffSummary.lines(comparison)) {
      TextTable.line(out, "# " + line);
    }
    if (comparison.parts().size() > 1) {
      TextTable parts =
          new TextTable(5).row("#", "before", "after", "change", "noise", "verdict", "cost of");
      for (Comparison.Part part : comparison.parts()) {
        Comparison.Shift cost = part.cost();
        parts.row(
            "#",
            percent(cost.before()),
            percent(cost.after()),
            signed(cost.change()),
            percent(part.noise()),
            verdict(comparison, cost.verdict()),
            part.kind().label());
      }
      parts.writeTo(out);
    }
    TextTable table =
        new TextTable(5)
            .row("before", "after", "change", "of itself", "with callees", "verdict", "function");
    int row = 0;
    for (Comparison.Change change : comparison.changes()) {
      Comparison.Shift self = change.self();
      if ((row++ < NOISE_ROWS && self.before() + self.after() > 0) || change.isReal()) {
        table.row(
            percent(self.before()),
            percent(self.after()),
            signed(self.change()),
            ofItself(self),
            signed(change.total().change()),
            verdict(comparison, change.verdict()),
            change.function());
      }
    }
    table.writeTo(out);
  }

  public static void writeMarkdown(Comparison comparison, OutputStream out) throws IOException {
    TextTable.line(out, "**footfall: " + escaped(DiffSummary.verdict(comparison)) + "**");
    TextTable.line(out, "");
    TextTable.line(out, "| Cost of | Before | After | Change | Verdict |");
    TextTable.line(out, "|---|---:|---:|---:|---|");
    for (Comparison.Part part : comparison.parts()) {
      markdownRow(
          out, part.kind().label(), part.cost(), verdict(comparison, part.cost().verdict()));
    }
    List<Comparison.Change> real =
        comparison.changes().stream().filter(Comparison.Change::isReal).toList();
    for (Comparison.Change change : real.subList(0, Math.min(real.size(), MARKDOWN_ROWS))) {
      // Nothing is markup in code, but a bar still ends the cell and a backtick the code.
      String name = "`" + change.function().replace('`', '\'').replace("|", "\\|") + "`";
      markdownRow(out, name, change.judged(), change.verdict());
    }
    TextTable.line(out, "");
    if (real.size() > MARKDOWN_ROWS) {
      TextTable.line(out, "- " + Text.count(real.size() - MARKDOWN_ROWS, "more row") + " left out");
    }
    for (String line : DiffSummary.context(comparison)) {
      TextTable.line(out, "- " + escaped(line));
    }
  }

  private static void markdownRow(
      OutputStream out, String name, Comparison.Shift cost, String verdict) throws IOException {
    List<String> cells =
        List.of(
            name, percent(cost.before()), percent(cost.after()), signed(cost.change()), verdict);
    TextTable.line(out, "| " + String.join(" | ", cells) + " |");
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<&|~$@#]", "\\\\$0");
  }

  private static String verdict(Comparison comparison, String own) {
    return comparison.verdict().obstacle() == null ? own : "unknown";
  }

  private static String ofItself(Comparison.Shift cost) {
    if (cost.before() > 0) {
      return signed(100 * cost.change() / cost.before());
    }
    return cost.after() > 0 ? "new" : "";
  }
}

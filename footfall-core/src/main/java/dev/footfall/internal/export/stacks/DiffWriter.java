package dev.footfall.internal.export.stacks;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.stacks.Metric;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** Writes a comparison as a table, and sums it up for a page. */
public final class DiffWriter {

  /** Changes that may be noise are shown as far as this row. Real ones are always shown. */
  private static final int NOISE_ROWS = 15;

  private DiffWriter() {}

  /** What a reader must know to read the figures. */
  public static List<String> summary(Comparison comparison) {
    long slower =
        comparison.changes().stream()
            .filter(change -> change.self().real() && change.self().change() > 0)
            .count();
    long faster =
        comparison.changes().stream()
            .filter(change -> change.self().real() && change.self().change() < 0)
            .count();
    boolean anyReal =
        comparison.changes().stream()
            .anyMatch(change -> change.self().real() || change.total().real());
    double whole = 100.0 * comparison.after().weight() / comparison.before().weight() - 100;
    return List.of(
        describe(comparison.before())
            + " -> "
            + describe(comparison.after())
            + ("; whole weight" + unitOf(comparison.profile().metric()) + " ")
            + signed(whole),
        String.format(
            Locale.ROOT,
            "figures are shares of the earlier profile, with a common factor of %.3f taken out",
            comparison.scale()),
        anyReal
            ? Text.count(slower, "function") + " slower, " + faster + " faster"
            : "no change beyond noise");
  }

  private static String unitOf(Metric metric) {
    return metric.unit().equals(Metric.COUNT)
        ? ""
        : " of " + metric.event() + " in " + metric.unit();
  }

  private static String describe(Comparison.Side side) {
    return side.name() + " (" + Text.count(side.samples(), "sample") + ")";
  }

  public static void writeTable(Comparison comparison, OutputStream out) throws IOException {
    for (String line : summary(comparison)) {
      TextTable.line(out, "# " + line);
    }
    TextTable table =
        new TextTable(5)
            .row("before", "after", "change", "of itself", "with callees", "verdict", "function");
    int row = 0;
    for (Comparison.Change change : comparison.changes()) {
      Comparison.Shift self = change.self();
      if ((row++ < NOISE_ROWS && self.before() + self.after() > 0)
          || self.real()
          || change.total().real()) {
        table.row(
            String.format(Locale.ROOT, "%.2f%%", self.before()),
            String.format(Locale.ROOT, "%.2f%%", self.after()),
            signed(self.change()),
            self.before() > 0
                ? signed(100 * self.change() / self.before())
                : self.after() > 0 ? "new" : "",
            signed(change.total().change()),
            change.verdict(),
            change.function());
      }
    }
    table.writeTo(out);
  }

  private static String signed(double percent) {
    return String.format(Locale.ROOT, "%+.2f%%", Math.abs(percent) < 0.005 ? 0 : percent);
  }
}

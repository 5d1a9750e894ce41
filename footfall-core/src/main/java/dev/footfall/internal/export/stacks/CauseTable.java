package dev.footfall.internal.export.stacks;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.Causes;
import dev.footfall.internal.model.report.Causes.Kind;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.stacks.Metric;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes what threads waited for, or what they allocated, by the code that wanted it. */
final class CauseTable {
  /** Every thread is runnable now and then, which is worth no row. */
  private static final double PERCENT_LIMIT_WITHOUT_FUNCTION = 0.5;

  private final Lead lead;
  private final ReportStyle style;
  private final int maxRows;
  private final OutputStream out;

  private CauseTable(Lead lead, ReportStyle style, int maxRows, OutputStream out) {
    this.lead = lead;
    this.style = style;
    this.maxRows = maxRows;
    this.out = out;
  }

  static void write(Lead lead, ReportStyle style, int maxRows, OutputStream out)
      throws IOException {
    CauseTable table = new CauseTable(lead, style, maxRows, out);
    if (lead.event().equals(Lead.ALLOCATIONS)) {
      table.writeRows(Kind.WORK, lead.causes().weightOf(Kind.WORK), "class", "");
    } else {
      table.writeWaits();
    }
  }

  /** The line that tells what a view of the working time leaves out. */
  static String setAside(Lead lead) {
    return "# set aside: "
        + amount(lead, lead.causes().weightOf(Kind.IDLE))
        + " in which threads waited for work; --idle shows it";
  }

  private void writeWaits() throws IOException {
    Causes causes = lead.causes();
    long running = causes.weightOf(Kind.ON_CPU);
    long waiting = causes.weightOf(Kind.WORK);
    long idle = causes.weightOf(Kind.IDLE);
    TextTable.line(
        out,
        ("# in the middle of work: " + amount(lead, waiting) + " waiting, and ")
            + (amount(lead, running) + " (" + Text.percent(running, running + waiting))
            + ") on a CPU");
    if (waiting > 0) {
      writeRows(Kind.WORK, running + waiting, "reason", "threads");
    }
    boolean hasCause =
        causes.rows().stream()
            .anyMatch(row -> row.kind() == Kind.WORK && !row.function().isEmpty());
    if (idle > 0 && (style.idle() || !hasCause)) {
      TextTable.line(out, "# idle: " + amount(lead, idle) + " in which threads waited for work");
      writeRows(Kind.IDLE, idle, "reason", "threads");
    } else if (idle > 0) {
      TextTable.line(out, setAside(lead));
    }
  }

  private void writeRows(Kind kind, long whole, String what, String who) throws IOException {
    String unit = lead.working().metric().unit();
    String amount = unit.equals(Metric.NANOSECONDS) ? "time" : unit;
    TextTable table = new TextTable(2).row("share", amount, what, "function", "through", who);
    List<Causes.Row> rows = lead.causes().rows().stream().filter(r -> r.kind() == kind).toList();
    int shown = 0;
    for (Causes.Row row : rows) {
      double limit = row.function().isEmpty() ? PERCENT_LIMIT_WITHOUT_FUNCTION : 0;
      if (shown < maxRows && style.isLargeEnough(row.weight(), whole, limit)) {
        String share = Text.percent(row.weight(), whole);
        table.row(
            share,
            amount(lead, row.weight()),
            row.what(),
            row.function(),
            row.through(),
            row.pool());
        shown++;
      }
    }
    table.writeTo(out);
    TopWriter.tellOfHidden(rows.size() - shown, out);
  }

  private static String amount(Lead lead, long weight) {
    return lead.working().metric().unit().equals(Metric.NANOSECONDS)
        ? Text.seconds(weight)
        : Text.grouped(weight);
  }
}

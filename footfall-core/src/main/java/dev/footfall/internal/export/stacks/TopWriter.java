package dev.footfall.internal.export.stacks;

import dev.footfall.SortKey;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CostTable;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes the table of self and total cost. */
public final class TopWriter {
  private TopWriter() {}

  public static void write(StackReport report, ReportStyle style, OutputStream out)
      throws IOException {
    long whole = report.profile().totalWeight();
    List<SortKey> keys = new ArrayList<>(style.sort());
    if (style.lines() && !keys.contains(SortKey.LINE)) {
      keys.add(SortKey.LINE);
    }
    List<String> header = new ArrayList<>(List.of("self", "total", "samples"));
    keys.forEach(key -> header.add(key.toString()));
    TextTable table = new TextTable(3).row(header);
    List<CostTable.Row> rows = CostTable.of(report.profile(), keys);
    int shown = 0;
    for (CostTable.Row row : rows) {
      if (shown < style.maxRows() && style.isLargeEnough(row.total(), whole, 0)) {
        List<String> cells = new ArrayList<>();
        cells.add(Text.percent(row.self(), whole));
        cells.add(Text.percent(row.total(), whole));
        cells.add(Long.toString(row.samples()));
        cells.addAll(row.values());
        table.row(cells);
        shown++;
      }
    }
    TextTable.line(out, heading(report));
    table.writeTo(out);
    if (shown < rows.size()) {
      TextTable.line(out, "# " + Text.count(rows.size() - shown, "more row") + " not shown");
    }
  }

  static String heading(StackReport report) {
    StackProfile profile = report.profile();
    Metric metric = profile.metric();
    String heading =
        "# "
            + report.title()
            + ": "
            + Text.count(profile.totalSamples(), "sample")
            + " of "
            + metric.event();
    if (profile.totalWeight() == profile.totalSamples()) {
      return heading;
    }
    return heading
        + ", "
        + switch (metric.unit()) {
          case Metric.NANOSECONDS -> Text.seconds(profile.totalWeight());
          case Metric.COUNT -> Text.count(profile.totalWeight(), "event");
          default -> Text.grouped(profile.totalWeight()) + " " + metric.unit();
        };
  }
}

package dev.footfall.internal.export.stacks;

import dev.footfall.SortKey;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.Lead;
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
  private static final int ROWS_OF_A_SECTION = 8;

  private TopWriter() {}

  /** Each event has a section. Those before the last are short, so that all are in sight. */
  public static void write(StackReport report, ReportStyle style, OutputStream out)
      throws IOException {
    boolean isUsualTable = style.sort().equals(ReportStyle.DEFAULT.sort()) && !style.lines();
    List<StackProfile> profiles =
        report.profiles().subList(0, Math.min(report.profiles().size(), sectionsOf(report)));
    for (StackProfile profile : profiles) {
      if (!profile.equals(report.profile())) {
        TextTable.line(out, "");
      }
      TextTable.line(out, heading(report, profile));
      boolean isLast = profile.equals(profiles.getLast());
      boolean isShort = !isLast && !(style.idle() && profile.equals(report.profile()));
      int rows = isShort ? Math.min(style.maxRows(), ROWS_OF_A_SECTION) : style.maxRows();
      Lead lead = report.leadOf(profile);
      if (lead == null) {
        writeFunctions(profile, style, rows, out);
      } else if (isUsualTable) {
        CauseTable.write(lead, style, rows, out);
        if (isLast) {
          TextTable.line(out, "");
          writeFunctions(style.idle() ? profile : lead.working(), style, rows, out);
        }
      } else {
        writeFunctions(shown(report, profile, style, out), style, rows, out);
      }
    }
  }

  /** One for each event that leads, and one for the first other. */
  private static int sectionsOf(StackReport report) {
    return 1
        + (int)
            report.profiles().stream()
                .filter(it -> Lead.EVENTS.contains(it.metric().event()))
                .count();
  }

  /** The stacks that a view for people shows. It tells of any that it sets aside. */
  static StackProfile shown(
      StackReport report, StackProfile profile, ReportStyle style, OutputStream out)
      throws IOException {
    Lead lead = report.leadOf(profile);
    if (lead == null
        || style.idle()
        || lead.working().equals(profile)
        || lead.working().stackCount() == 0) {
      return profile;
    }
    TextTable.line(out, CauseTable.setAside(lead));
    return lead.working();
  }

  private static void writeFunctions(
      StackProfile profile, ReportStyle style, int maxRows, OutputStream out) throws IOException {
    long whole = profile.totalWeight();
    List<SortKey> keys = new ArrayList<>(style.sort());
    if (style.lines() && !keys.contains(SortKey.LINE)) {
      keys.add(SortKey.LINE);
    }
    List<String> header = new ArrayList<>(List.of("self", "total", "samples"));
    keys.forEach(key -> header.add(key.toString()));
    TextTable table = new TextTable(3).row(header);
    List<CostTable.Row> rows = CostTable.of(profile, keys);
    int shown = 0;
    for (CostTable.Row row : rows) {
      if (shown < maxRows && style.isLargeEnough(row.total(), whole, 0)) {
        List<String> cells = new ArrayList<>();
        cells.add(Text.percent(row.self(), whole));
        cells.add(Text.percent(row.total(), whole));
        cells.add(Long.toString(row.samples()));
        cells.addAll(row.values());
        table.row(cells);
        shown++;
      }
    }
    table.writeTo(out);
    tellOfHidden(rows.size() - shown, out);
  }

  static void tellOfHidden(int rows, OutputStream out) throws IOException {
    if (rows > 0) {
      TextTable.line(out, "# " + Text.count(rows, "more row") + " not shown");
    }
  }

  static String heading(StackReport report, StackProfile profile) {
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

package dev.footfall.internal.export.stacks;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;

/** Writes the call tree from the roots down, heaviest callee first. */
public final class TreeWriter {
  private static final double DEFAULT_PERCENT_LIMIT = 0.5;
  private static final int DEEPEST_INDENT = 1024;

  private TreeWriter() {}

  public static void write(StackReport report, ReportStyle style, OutputStream out)
      throws IOException {
    TextTable.line(out, TopWriter.heading(report, report.profile()));
    StackProfile profile = TopWriter.shown(report, report.profile(), style, out);
    CallTree<String> tree = new CallTree<>(profile, new FrameLabels(style.lines()));
    long whole = tree.total(0);
    TextTable table = new TextTable(2).row("total", "self", "function");
    int[] hidden = {0};
    boolean[] inNamelessThread = {false}; // of an input that has no threads
    tree.walk(
        Comparator.naturalOrder(),
        true,
        (node, depth) -> {
          if (!style.isLargeEnough(tree.total(node), whole, DEFAULT_PERCENT_LIMIT)) {
            hidden[0]++;
            return false;
          }
          String label = tree.labels().get(tree.label(node));
          if (depth == 0) {
            inNamelessThread[0] = label.isEmpty();
          }
          if (inNamelessThread[0] && depth == 0) {
            return true;
          }
          table.row(
              Text.percent(tree.total(node), whole),
              Text.percent(tree.self(node), whole),
              indent(inNamelessThread[0] ? depth - 1 : depth) + label);
          return true;
        });
    table.writeTo(out);
    if (hidden[0] > 0) {
      TextTable.line(
          out,
          "# "
              + Text.count(hidden[0], "smaller subtree")
              + " not shown; --percent-limit 0 shows all");
    }
  }

  /** Indenting a whole deep stack would take the square of its depth. */
  private static String indent(int depth) {
    return depth <= DEEPEST_INDENT
        ? "  ".repeat(depth)
        : "  ".repeat(DEEPEST_INDENT) + "[" + depth + "] ";
  }
}

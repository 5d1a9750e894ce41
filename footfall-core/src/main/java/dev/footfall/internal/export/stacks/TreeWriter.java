package dev.footfall.internal.export.stacks;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Writes the call tree from the roots down, heaviest callee first. One that is too deep to indent
 * each call is indented only where it forks.
 */
public final class TreeWriter {
  private static final double DEFAULT_PERCENT_LIMIT = 0.5;
  private static final double HIGHEST_DEFAULT_LIMIT = 16;
  private static final int DEEPEST_INDENT = 1024;
  private static final int DEEPEST_READABLE_INDENT = 40;
  private static final int MOST_ROWS_BY_DEFAULT = 1000;

  /** How many frames stay at each end of a run of calls that only pass their cost on. */
  private static final int ENDS_OF_RUN = 3;

  /** A node that is large enough to show. */
  private record Call(int node, int depth, List<Call> callees) {}

  private final CallTree<String> tree;
  private final ReportStyle style;
  private final double defaultLimit;
  private final List<List<String>> rows = new ArrayList<>();

  /** Parents first. */
  private final List<Call> calls = new ArrayList<>();

  private final Call root = new Call(0, -1, new ArrayList<>());
  private int smallSubtrees;
  private boolean isCompact;

  private TreeWriter(CallTree<String> tree, ReportStyle style, double defaultLimit) {
    this.tree = tree;
    this.style = style;
    this.defaultLimit = defaultLimit;
    choose();
    if (isCompact) {
      addForks(root.callees);
    } else {
      calls.forEach(call -> addRow(call, indent(call.depth, DEEPEST_INDENT)));
    }
  }

  public static void write(StackReport report, ReportStyle style, OutputStream out)
      throws IOException {
    TextTable.line(out, TopWriter.heading(report, report.profile()));
    StackProfile profile = TopWriter.shown(report, report.profile(), style, out);
    CallTree<String> tree = new CallTree<>(profile, new FrameLabels(style.lines()));
    double limit = DEFAULT_PERCENT_LIMIT;
    TreeWriter writer = new TreeWriter(tree, style, limit);
    while (writer.isTooLong() && limit < HIGHEST_DEFAULT_LIMIT) {
      limit *= 2;
      writer = new TreeWriter(tree, style, limit);
    }
    writer.writeTo(out);
  }

  private boolean isTooLong() {
    return style.percentLimit() == null && isCompact && rows.size() > MOST_ROWS_BY_DEFAULT;
  }

  private void choose() {
    boolean showsAll = style.isLargeEnough(0, 1, defaultLimit);
    List<Call> path = new ArrayList<>(List.of(root));
    tree.walk(
        Comparator.naturalOrder(),
        true,
        (node, depth) -> {
          if (!style.isLargeEnough(tree.total(node), tree.total(0), defaultLimit)) {
            smallSubtrees++;
            return false;
          }
          path.subList(depth + 1, path.size()).clear();
          Call caller = path.getLast();
          if (depth == 0 && labelOf(node).isEmpty()) { // of an input that has no threads
            path.add(root);
            return true;
          }
          Call call = new Call(node, caller.depth + 1, new ArrayList<>());
          caller.callees.add(call);
          calls.add(call);
          path.add(call);
          isCompact |= call.depth > DEEPEST_READABLE_INDENT && !showsAll;
          return true;
        });
  }

  /** Keeps its own stack, since a tree may fork at each of thousands of levels. */
  private void addForks(List<Call> outermost) {
    record Fork(Call call, int level) {}
    List<Fork> pending = new ArrayList<>();
    outermost.reversed().forEach(call -> pending.add(new Fork(call, 0)));
    while (!pending.isEmpty()) {
      Fork fork = pending.removeLast();
      List<Call> chain = new ArrayList<>(List.of(fork.call));
      while (chain.getLast().callees.size() == 1) {
        chain.add(chain.getLast().callees.getFirst());
      }
      addChain(chain, indent(fork.level, DEEPEST_READABLE_INDENT / 2));
      for (Call callee : chain.getLast().callees.reversed()) {
        pending.add(new Fork(callee, fork.level + 1));
      }
    }
  }

  private void addChain(List<Call> chain, String indent) {
    addRow(chain.getFirst(), indent + "- ");
    int start = 1;
    while (start < chain.size()) {
      int end = start + 1;
      while (end < chain.size() && passesCostOn(chain.get(start), chain.get(end))) {
        end++;
      }
      addRun(chain.subList(start, end), indent + "  ");
      start = end;
    }
  }

  /** Whether less is spent between two calls of a chain than a row would be shown for. */
  private boolean passesCostOn(Call outer, Call inner) {
    long spent = tree.total(outer.node) - tree.total(inner.node);
    return !style.isLargeEnough(spent, tree.total(0), defaultLimit);
  }

  private void addRun(List<Call> run, String indent) {
    int between = run.size() - 2 * ENDS_OF_RUN;
    if (between < 2) {
      run.forEach(call -> addRow(call, indent));
      return;
    }
    run.subList(0, ENDS_OF_RUN).forEach(call -> addRow(call, indent));
    rows.add(List.of("", "", indent + "... " + Text.count(between, "frame")));
    run.subList(ENDS_OF_RUN + between, run.size()).forEach(call -> addRow(call, indent));
  }

  private void addRow(Call call, String indent) {
    rows.add(
        List.of(
            Text.percent(tree.total(call.node), tree.total(0)),
            Text.percent(tree.self(call.node), tree.total(0)),
            indent + labelOf(call.node)));
  }

  private String labelOf(int node) {
    return tree.labels().get(tree.label(node));
  }

  private void writeTo(OutputStream out) throws IOException {
    if (isCompact) {
      TextTable.line(
          out,
          "# A deep tree: '-' starts each of several callees; any other row is called by the one above");
    }
    TextTable table = new TextTable(2).row("total", "self", "function");
    rows.forEach(table::row);
    table.writeTo(out);
    if (smallSubtrees > 0) {
      TextTable.line(
          out,
          "# "
              + Text.count(smallSubtrees, "smaller subtree")
              + " not shown; --percent-limit 0 shows all");
    } else if (isCompact) {
      TextTable.line(out, "# --percent-limit 0 shows every frame");
    }
  }

  /** Indenting a whole deep stack would take the square of its depth. */
  private static String indent(int depth, int deepest) {
    return depth <= deepest ? "  ".repeat(depth) : "  ".repeat(deepest) + "[" + depth + "] ";
  }
}

package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.branches.BranchCounts;

/**
 * Reads llvm-profgen's unsymbolized profile: a number and that many {@code first-last:count}, then
 * a number and that many {@code from->to:count}. The calling contexts of one that has them merge.
 */
final class CountsText {
  private final BranchCounts counts = new BranchCounts();
  private final Lines lines;
  private long expected;
  private int lists;
  private long problems;
  private String firstProblem = "";

  private CountsText(Bytes content) {
    lines = new Lines(content);
  }

  /** The addresses are as the text has them, so they may be offsets. */
  static BranchCounts read(Bytes content, Diagnostics diagnostics) {
    CountsText text = new CountsText(content);
    while (text.lines.next()) {
      text.readLine();
    }
    if (text.expected > 0 || text.lists % 2 != 0) {
      text.problem("the counts are cut short");
    }
    if (text.problems > 0) {
      diagnostics.damage(
          text.firstProblem
              + "; the whole lines are used ("
              + Text.count(text.problems, "problem")
              + ")");
    }
    return text.counts;
  }

  private void readLine() {
    lines.skipSpace();
    if (lines.peek() == '#' || lines.peek() == '[') {
      return;
    }
    long size = lines.decimal();
    if (!lines.failed() && !lines.hasRemaining()) {
      if (expected != 0) {
        problem("the list before this line is not as long as it says");
      }
      expected = size;
      lists++;
    } else if (readPair()) {
      expected--;
    } else {
      problem("not a range or a branch with its count");
    }
  }

  private boolean readPair() {
    lines.seek(lines.start());
    long first = lines.hex();
    boolean isBranch = lines.skip("->");
    boolean separated = isBranch || lines.skip("-");
    long second = lines.hex();
    separated &= lines.skip(":");
    long count = lines.decimal();
    if (!separated || lines.failed() || lines.hasRemaining() || count < 0) {
      return false;
    }
    (isBranch ? counts.branches() : counts.ranges()).add(first, second, count);
    return true;
  }

  private void problem(String what) {
    if (problems++ == 0) {
      firstProblem = lines.place() + ": " + what;
    }
  }
}

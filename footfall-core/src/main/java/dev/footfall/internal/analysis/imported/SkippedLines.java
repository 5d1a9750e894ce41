package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;

/** Sums up the lines of a text that made no sense, so that they make one warning. */
final class SkippedLines {
  private long count;
  private String firstPlace = "";

  void add(Lines line) {
    if (count++ == 0) {
      firstPlace = line.place();
    }
  }

  void report(String expected, Diagnostics diagnostics) {
    if (count > 0) {
      diagnostics.damage(
          firstPlace + ": not " + expected + "; " + Text.count(count, "line") + " skipped");
    }
  }
}

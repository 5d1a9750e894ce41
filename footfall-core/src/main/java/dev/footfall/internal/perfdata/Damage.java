package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;

/** Sums up the records that one pass had to skip, so that a million of them make one warning. */
public final class Damage {
  private long count;
  private long firstPosition = Long.MAX_VALUE;
  private String firstProblem = "";

  public synchronized void add(PerfRecord record, MalformedException problem) {
    count++;
    if (record.position() < firstPosition) {
      firstPosition = record.position();
      firstProblem = String.valueOf(problem.getMessage());
    }
  }

  public synchronized void report(Diagnostics diagnostics) {
    if (count > 0) {
      diagnostics.damage(firstProblem + "; " + Text.count(count, "record") + " skipped");
    }
  }
}

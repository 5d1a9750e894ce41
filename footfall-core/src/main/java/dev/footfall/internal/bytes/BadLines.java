package dev.footfall.internal.bytes;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;

/** Sums up the lines of a text that made no sense, so that a million of them make one warning. */
public final class BadLines {
  private long count;
  private long first = Long.MAX_VALUE;

  /** The line at an offset of {@link Lines#bytes}. */
  public void add(long offset) {
    count++;
    first = Math.min(first, offset);
  }

  public void addAll(BadLines other) {
    count += other.count;
    first = Math.min(first, other.first);
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** Names the first line, and the {@code problem} with it. */
  public void report(Bytes text, String problem, Diagnostics diagnostics) {
    if (isEmpty()) {
      return;
    }
    Lines lines = new Lines(text);
    boolean more = lines.next();
    while (more && lines.end() < first) {
      more = lines.next();
    }
    diagnostics.damage(
        lines.place() + ": " + problem + "; " + Text.count(count, "line") + " skipped");
  }
}

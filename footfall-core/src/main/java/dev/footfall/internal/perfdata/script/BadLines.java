package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;

/** Counts the lines that could not be read, and remembers where the first one is. */
final class BadLines {
  private long count;
  private long first = Long.MAX_VALUE;

  void add(long offset) {
    count++;
    first = Math.min(first, offset);
  }

  void addAll(BadLines other) {
    count += other.count;
    first = Math.min(first, other.first);
  }

  void report(Bytes text, String kind, Diagnostics diagnostics) {
    if (count == 0) {
      return;
    }
    Lines lines = new Lines(text);
    boolean more = lines.next();
    while (more && lines.end() < first) {
      more = lines.next();
    }
    diagnostics.damage(
        lines.place()
            + ": malformed or cut short; skipped what was unreadable in "
            + Text.count(count, kind + " line"));
  }
}

package dev.footfall.spark;

import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.util.AccumulatorV2;

/**
 * Lines for the user, from any task. They are a set, so a task that runs twice adds nothing, and
 * only the first in order are kept, so the driver's memory does not grow with the inputs.
 */
final class Findings extends AccumulatorV2<String, List<String>> {
  private static final long serialVersionUID = 1L;

  private final int limit;
  private final String overflow;
  private final TreeSet<String> lines = new TreeSet<>();

  /**
   * @param overflow the last line, if there are more than the limit
   */
  Findings(int limit, String overflow) {
    this.limit = limit;
    this.overflow = overflow;
  }

  @Override
  public synchronized void add(String line) {
    lines.add(line);
    // One line beyond the limit shows that there were more.
    if (lines.size() > limit + 1) {
      lines.pollLast();
    }
  }

  @Override
  public synchronized List<String> value() {
    if (lines.size() <= limit) {
      return List.copyOf(lines);
    }
    return Stream.concat(lines.stream().limit(limit), Stream.of(overflow)).toList();
  }

  @Override
  public void merge(AccumulatorV2<String, List<String>> other) {
    ((Findings) other).lines().forEach(this::add);
  }

  @Override
  public Findings copy() {
    Findings copy = new Findings(limit, overflow);
    copy.merge(this);
    return copy;
  }

  @Override
  public synchronized boolean isZero() {
    return lines.isEmpty();
  }

  @Override
  public synchronized void reset() {
    lines.clear();
  }

  private synchronized List<String> lines() {
    return List.copyOf(lines);
  }
}

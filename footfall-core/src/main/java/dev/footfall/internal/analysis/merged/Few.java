package dev.footfall.internal.analysis.merged;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/**
 * The least few of some texts, and whether there were more. Which are kept does not depend on the
 * order in which they came.
 */
public final class Few {
  private final int most;
  private final TreeSet<String> texts = new TreeSet<>();
  boolean hasMore;

  public Few(int most) {
    this.most = most;
  }

  public void add(String text) {
    if (texts.add(text) && texts.size() > most) {
      texts.pollLast();
      hasMore = true;
    }
  }

  public void addAll(Few other) {
    other.texts.forEach(this::add);
    hasMore |= other.hasMore;
  }

  /** In ascending order. */
  public List<String> texts() {
    return List.copyOf(texts);
  }

  public boolean hasMore() {
    return hasMore;
  }

  @Override
  public String toString() {
    List<String> shown = new ArrayList<>(texts);
    shown.remove("");
    return String.join(", ", shown) + (hasMore ? " and more" : "");
  }
}

package dev.footfall.internal.tables;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map of bounded size, which forgets what was used longest ago. Not thread-safe. */
public final class RecentMap<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1L;

  private final int capacity;

  public RecentMap(int capacity) {
    super(16, 0.75f, /* accessOrder= */ true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > capacity;
  }
}

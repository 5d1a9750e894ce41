package dev.footfall.internal.tables;

import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Numbers values in the order they first came. Not thread-safe. */
public final class Interner<T> {
  private final ObjectIntHashMap<T> numbers = new ObjectIntHashMap<>();
  private final List<T> values = new ArrayList<>();
  private final List<T> view = Collections.unmodifiableList(values);

  public int intern(T value) {
    int slot = numbers.indexOf(value);
    if (numbers.indexExists(slot)) {
      return numbers.indexGet(slot);
    }
    numbers.indexInsert(slot, value, values.size());
    values.add(value);
    return values.size() - 1;
  }

  /** A live view of the values, by number. */
  public List<T> values() {
    return view;
  }
}

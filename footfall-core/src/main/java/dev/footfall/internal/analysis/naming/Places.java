package dev.footfall.internal.analysis.naming;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.runtime.PlaceNumbers;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Numbers the distinct (code object, offset) pairs that a job meets. Thread-safe, so the numbers
 * vary from run to run and must not reach the output.
 */
public final class Places implements PlaceNumbers {
  private final IdentityHashMap<CodeObject, LongIntHashMap> numbers = new IdentityHashMap<>();
  private final List<CodeObject> objects = new ArrayList<>();
  private final LongArrayList offsets = new LongArrayList();

  @Override
  public synchronized int intern(CodeObject object, long offset) {
    LongIntHashMap byOffset = numbers.computeIfAbsent(object, _ -> new LongIntHashMap());
    int number = byOffset.getOrDefault(offset, objects.size());
    if (number == objects.size()) {
      byOffset.put(offset, number);
      objects.add(object);
      offsets.add(offset);
    }
    return number;
  }

  public synchronized int size() {
    return objects.size();
  }

  @Override
  public synchronized CodeObject object(int place) {
    return objects.get(place);
  }

  @Override
  public synchronized long offset(int place) {
    return offsets.get(place);
  }
}

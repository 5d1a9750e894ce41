package dev.footfall.internal.analysis.naming;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;

/**
 * The places of several inputs. One in a binary is known by the binary's identity and its offset,
 * and stays unnamed. Other code, such as a JIT's or the kernel's, means something only in its own
 * input, so it is named as it is taken in, and known by those names. Not thread-safe.
 */
public final class CommonPlaces {
  private final Places places = Places.byIdentity();
  private final ObjectIntHashMap<NamedPlace> byNames = new ObjectIntHashMap<>();

  public Places places() {
    return places;
  }

  /** Takes in an input's places that are {@code used}, and returns the number here of each. */
  public int[] adopt(Places input, boolean[] used) {
    int[] numbers = new int[used.length];
    for (int place = 0; place < numbers.length; place++) {
      numbers[place] = used[place] ? adopt(input.object(place), input.offset(place)) : -1;
    }
    return numbers;
  }

  private int adopt(CodeObject object, long offset) {
    if (object instanceof MappedFile file && file.identity() != null) {
      return places.intern(object, offset);
    }
    int number = places.find(object, offset);
    if (number >= 0) {
      return number;
    }
    NamedPlace named = NamedPlace.of(object, offset);
    number = byNames.getOrDefault(named, -1);
    if (number < 0) {
      // A file is kept, since inputs share it, and warnings tell a stripped one from a missing one.
      number = places.intern(object instanceof MappedFile ? object : named, offset);
      byNames.put(named, number);
    }
    return number;
  }
}

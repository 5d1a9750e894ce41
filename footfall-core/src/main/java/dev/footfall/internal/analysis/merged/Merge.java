package dev.footfall.internal.analysis.merged;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of sources with their counts. {@link #add} is a union: associative, commutative and
 * idempotent. Counts are kept in at most {@link #MOST_PARTS} parts, by the finest {@link Grain}
 * that fits, and a part can only be kept or left out whole. Not thread-safe.
 */
public final class Merge {
  /** Room for the days of a month, or the hours of a day. */
  public static final int MOST_PARTS = 32;

  private Grain grain;
  private SortedMap<Grain.Key, Part> parts = new TreeMap<>();
  private final LongHashSet ids = new LongHashSet();

  public Merge() {
    grain = Grain.SOURCE;
  }

  /** The parts have no source in common. */
  Merge(Grain grain, Collection<Part> parts) {
    this.grain = parts.isEmpty() ? Grain.SOURCE : grain;
    parts.forEach(this::addPart);
  }

  public static Merge of(Part source) {
    return new Merge(Grain.SOURCE, List.of(source));
  }

  public Grain grain() {
    return grain;
  }

  /** The earliest first. */
  public List<Part> parts() {
    return List.copyOf(parts.values());
  }

  /** Each part as a merge of its own. */
  public List<Merge> split() {
    return parts.values().stream().map(part -> new Merge(grain, List.of(part))).toList();
  }

  public int sourceCount() {
    return ids.size();
  }

  public Facts facts() {
    Facts all = new Facts();
    parts.values().forEach(part -> all.addAll(part.facts));
    return all;
  }

  /**
   * Adds the sources that this lacks, which uses the other up. Returns false, with nothing changed,
   * if both have summed the sources that they share together with others.
   */
  public boolean add(Merge other) {
    Merge rest = other.keeping(id -> !ids.contains(id));
    if (rest == null) {
      rest = keeping(id -> !other.ids.contains(id));
      if (rest == null) {
        return false;
      }
      parts = new TreeMap<>();
      ids.clear();
      addDisjoint(other);
    }
    addDisjoint(rest);
    return true;
  }

  /** Only some sources, sharing their parts. Null if one of them is summed with another source. */
  public @Nullable Merge keeping(LongPredicate wanted) {
    List<Part> kept = new ArrayList<>();
    for (Part part : parts.values()) {
      int count = 0;
      for (int i = 0; i < part.ids.size(); i++) {
        count += wanted.test(part.ids.get(i)) ? 1 : 0;
      }
      if (count == part.ids.size()) {
        kept.add(part);
      } else if (count > 0) {
        return null;
      }
    }
    return kept.size() == parts.size() ? this : new Merge(grain, kept);
  }

  /** As {@link #keeping}, by host and time. */
  public @Nullable Merge select(SourceChoice choice) {
    List<Part> kept = new ArrayList<>();
    for (Part part : parts.values()) {
      SourceChoice.Match match = choice.test(part.facts);
      if (match == SourceChoice.Match.SOME) {
        return null;
      } else if (match == SourceChoice.Match.ALL) {
        kept.add(part);
      }
    }
    return kept.size() == parts.size() ? this : new Merge(grain, kept);
  }

  private void addDisjoint(Merge other) {
    if (other.grain.compareTo(grain) > 0) {
      regroup(other.grain);
    }
    other.parts.values().forEach(this::addPart);
  }

  private void addPart(Part part) {
    ids.addAll(part.ids);
    put(part);
    while (parts.size() > MOST_PARTS) {
      regroup(grain.coarser());
    }
  }

  private void regroup(Grain coarser) {
    SortedMap<Grain.Key, Part> before = parts;
    grain = coarser;
    parts = new TreeMap<>();
    while (!before.isEmpty()) {
      put(before.pollFirstEntry().getValue());
    }
  }

  private void put(Part part) {
    Grain.Key key = grain.keyOf(part);
    Part present = parts.get(key);
    if (present != null) {
      parts.put(key, present.plus(part));
    } else {
      parts.put(key, grain == Grain.SOURCE ? part : part.general());
    }
  }
}

package dev.footfall.internal.model.branches;

import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The counts of a function, or of one inlined copy of it. Not thread-safe. */
public final class FunctionCounts {
  private final String name;
  private final List<Site> sites = new ArrayList<>(2); // in order of line, then discriminator
  private long total;
  private long entries;

  /** What happened at one position in a function. */
  public static final class Site {
    private static final long NO_CODE = -1;

    private final long key;
    private long count = NO_CODE;
    private @Nullable SortedMap<String, Long> targets;
    private @Nullable SortedMap<String, Long> vtables;
    private List<FunctionCounts> inlined = List.of();

    private Site(long key) {
      this.key = key;
    }

    /** The line, counted from the function's first, modulo 65,536. */
    public int line() {
      return (int) (key >>> Integer.SIZE);
    }

    public long discriminator() {
      return Integer.toUnsignedLong((int) key);
    }

    /** False where all of the position's code belongs to inlined calls. */
    public boolean hasCount() {
      return count != NO_CODE;
    }

    public long count() {
      return count;
    }

    public void raiseTo(long atLeast) {
      count = Math.max(count, atLeast);
    }

    /** The functions that were called from here, most often first, then by name. */
    public List<Map.Entry<String, Long>> targets() {
      if (targets == null) {
        return List.of();
      }
      List<Map.Entry<String, Long>> sorted = new ArrayList<>(targets.entrySet());
      sorted.sort((a, b) -> Long.compare(b.getValue(), a.getValue()));
      return sorted;
    }

    public void addTarget(String callee, long calls) {
      raiseTo(0);
      targets = add(targets, callee, calls);
    }

    /** How often each virtual table was read here, by the name of its symbol. */
    public SortedMap<String, Long> vtables() {
      return vtables == null ? Collections.emptySortedMap() : vtables;
    }

    public void addVtable(String symbol, long loads) {
      vtables = add(vtables, symbol, loads);
    }

    /** The calls that were inlined here, by name. */
    public List<FunctionCounts> inlined() {
      return inlined;
    }

    /** The inlined copy of a function, which is added if it is new. */
    public FunctionCounts inline(String callee) {
      int low = 0;
      for (int high = inlined.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        int order = inlined.get(middle).name.compareTo(callee);
        if (order == 0) {
          return inlined.get(middle);
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (inlined.isEmpty()) {
        inlined = new ArrayList<>(1);
      }
      inlined.add(low, new FunctionCounts(callee));
      return inlined.get(low);
    }

    private static SortedMap<String, Long> add(
        @Nullable SortedMap<String, Long> counts, String name, long more) {
      SortedMap<String, Long> result = counts == null ? new TreeMap<>() : counts;
      result.merge(name, more, PairCounts::sum);
      return result;
    }
  }

  public FunctionCounts(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** The bytes of code that were run, those of inlined calls included. */
  public long total() {
    return total;
  }

  public void addToTotal(long bytes) {
    total = PairCounts.sum(total, bytes);
  }

  /** How often it was called. */
  public long entries() {
    return entries;
  }

  public void addEntries(long calls) {
    entries = PairCounts.sum(entries, calls);
  }

  public List<Site> sites() {
    return sites;
  }

  /** How many sites have a count. */
  public int countedSites() {
    int counted = 0;
    for (Site site : sites) {
      counted += site.hasCount() ? 1 : 0;
    }
    return counted;
  }

  /** How many copies are inlined directly in this one. */
  public int inlinedCalls() {
    int calls = 0;
    for (Site site : sites) {
      calls += site.inlined().size();
    }
    return calls;
  }

  /** The site at a position, which is added if it is new. */
  public Site site(int line, int discriminator) {
    long key = (long) line << Integer.SIZE | Integer.toUnsignedLong(discriminator);
    int low = 0;
    for (int high = sites.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      Site site = sites.get(middle);
      if (site.key == key) {
        return site;
      } else if (site.key < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    sites.add(low, new Site(key));
    return sites.get(low);
  }

  /** Takes in the line counts of other code of the same function: the larger count stands. */
  public void absorbLines(FunctionCounts other) {
    addToTotal(other.total);
    for (Site theirs : other.sites) {
      Site ours = site(theirs.line(), (int) theirs.key);
      ours.raiseTo(theirs.count);
      for (FunctionCounts callee : theirs.inlined()) {
        ours.inline(callee.name).absorbLines(callee);
      }
    }
  }

  /** Visits this and every copy that is inlined in it. */
  public void forEachInstance(Consumer<FunctionCounts> action) {
    action.accept(this);
    for (int i = 0; i < sites.size(); i++) {
      List<FunctionCounts> callees = sites.get(i).inlined;
      for (int j = 0; j < callees.size(); j++) {
        callees.get(j).forEachInstance(action);
      }
    }
  }
}

package dev.footfall.internal.model.branches;

import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The counts of a function, or of one inlined copy of it. Not thread-safe. */
public final class FunctionCounts {
  /** An attribute: the profiled binary had it inlined. */
  public static final int WAS_INLINED = 1;

  /** An attribute: the pre-inliner chose to inline it. */
  public static final int SHOULD_BE_INLINED = 2;

  private final String name;
  private final List<Site> sites = new ArrayList<>(2); // in order of line, then discriminator
  private long total;
  private long entries;
  private long checksum;
  private int attributes;
  private List<CallFrame> context = List.of();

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

    public void add(long more) {
      count = PairCounts.sum(Math.max(count, 0), more);
    }

    public long callsOf(String callee) {
      return targets == null ? 0 : targets.getOrDefault(callee, 0L);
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
      int index = indexOf(callee);
      return index >= 0 ? inlined.get(index) : insert(-index - 1, new FunctionCounts(callee));
    }

    /** Adds an inlined copy to any that is here. The copy must not be used afterwards. */
    private void absorb(FunctionCounts callee) {
      int index = indexOf(callee.name);
      if (index >= 0) {
        inlined.get(index).addAll(callee);
      } else {
        insert(-index - 1, callee);
      }
    }

    private int indexOf(String callee) {
      int low = 0;
      for (int high = inlined.size(); low < high; ) {
        int middle = (low + high) >>> 1;
        int order = inlined.get(middle).name.compareTo(callee);
        if (order == 0) {
          return middle;
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return -low - 1;
    }

    private FunctionCounts insert(int index, FunctionCounts callee) {
      if (inlined.isEmpty()) {
        inlined = new ArrayList<>(1);
      }
      inlined.add(index, callee);
      return callee;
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

  /** How much it ran, inlined calls included: in bytes of code, or as a sum of counts. */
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

  /** Of its control flow, in a profile of pseudo-probes. */
  public long checksum() {
    return checksum;
  }

  public void setChecksum(long value) {
    checksum = value;
  }

  public int attributes() {
    return attributes;
  }

  public void mark(int moreAttributes) {
    attributes |= moreAttributes;
  }

  /** Its callers and then itself, in a profile that lists each context. Otherwise empty. */
  public List<CallFrame> context() {
    return context;
  }

  public void setContext(List<CallFrame> frames) {
    context = frames;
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
    long key = key(line, discriminator);
    int index = indexOf(key);
    if (index < 0) {
      index = -index - 1;
      sites.add(index, new Site(key));
    }
    return sites.get(index);
  }

  public @Nullable Site findSite(int line, int discriminator) {
    int index = indexOf(key(line, discriminator));
    return index < 0 ? null : sites.get(index);
  }

  private static long key(int line, int discriminator) {
    return (long) line << Integer.SIZE | Integer.toUnsignedLong(discriminator);
  }

  private int indexOf(long key) {
    int low = 0;
    for (int high = sites.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      long found = sites.get(middle).key;
      if (found == key) {
        return middle;
      } else if (found < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -low - 1;
  }

  /** Adds other runs of the same function, whose inlined copies must not be used afterwards. */
  public void addAll(FunctionCounts other) {
    addToTotal(other.total);
    addEntries(other.entries);
    checksum = checksum == 0 ? other.checksum : checksum;
    for (Site theirs : other.sites) {
      Site ours = site(theirs.line(), (int) theirs.key);
      if (theirs.hasCount()) {
        ours.add(theirs.count);
      }
      if (theirs.targets != null) {
        theirs.targets.forEach(ours::addTarget);
      }
      theirs.inlined.forEach(ours::absorb);
    }
  }

  /** Replaces the calls of a function at a position by an inlined copy of it. */
  public void inlineCall(int line, int discriminator, FunctionCounts callee) {
    Site site = site(line, discriminator);
    long calls = Math.min(site.callsOf(callee.name), Math.max(site.count, 0));
    total = Math.max(0, PairCounts.sum(total, callee.total) - calls);
    site.count -= calls;
    if (site.count <= 0) {
      site.count = Site.NO_CODE;
      site.targets = null;
    } else if (site.targets != null) {
      site.targets.remove(callee.name);
    }
    site.absorb(callee);
  }

  /** Drops the inlined copies with such a name, at any depth. Totals stay as they are. */
  public void removeInlined(Predicate<String> unwanted) {
    forEachInstance(instance -> {
      for (Site site : instance.sites) {
        if (!site.inlined.isEmpty()) {
          site.inlined.removeIf(callee -> unwanted.test(callee.name));
        }
      }
    });
  }

  /**
   * Raises each position's count to the number of its calls. It can be lower, because no range
   * covers the newest branch of a stack.
   */
  public void raiseToCalls() {
    for (Site site : sites) {
      if (site.targets != null) {
        site.raiseTo(site.targets.values().stream().reduce(0L, PairCounts::sum));
      }
    }
  }

  /** Makes each total the sum of the counts below it. */
  public void sumUpTotals() {
    total = 0;
    for (Site site : sites) {
      addToTotal(Math.max(site.count, 0));
      for (FunctionCounts callee : site.inlined) {
        callee.sumUpTotals();
        addToTotal(callee.total);
      }
    }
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

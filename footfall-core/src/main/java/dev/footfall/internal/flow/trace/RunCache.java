package dev.footfall.internal.flow.trace;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.pt.PacketEvent;
import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * The runs that one thread of the decoder has walked. The table holds only those whose code is in
 * the image in the current window, so that finding one takes no further check.
 */
final class RunCache {
  /** The number of the run with no blocks. */
  static final int EMPTY_RUN = 0;

  /** The number of no place. Nothing in the table starts from it. */
  static final int NOWHERE = 0;

  private static final int MOST_RUNS = 1 << 19;
  private static final int MOST_BLOCK_REFERENCES = 1 << 23;

  /** A table entry that stops being true when time passes {@code bound}. */
  private record Lease(long bound, int key, long operand, int run) implements Comparable<Lease> {
    @Override
    public int compareTo(Lease other) {
      return Long.compare(bound, other.bound);
    }
  }

  final RunTable table = new RunTable();

  private final CodeImage image;
  private final KernelDoubts doubts;
  private final Object family = new Object();
  private final LongObjectHashMap<KnownCode> contexts = new LongObjectHashMap<>();
  private final LongArrayList addresses = LongArrayList.from(PacketEvent.NO_ADDRESS);

  /** Bounds going forwards; and, complemented so that the latest is first, going backwards. */
  private final PriorityQueue<Lease> ends = new PriorityQueue<>();

  private final PriorityQueue<Lease> starts = new PriorityQueue<>();
  private long validFrom = Long.MIN_VALUE;
  private long validUntil = Long.MAX_VALUE;
  private TimeWindow window = TimeWindow.ALL;

  private Run[] runs = new Run[1 << 10];
  private int runCount = EMPTY_RUN + 1;
  private int blockReferences;

  RunCache(CodeImage image) {
    this.image = image;
    doubts = new KernelDoubts(image.pokes());
  }

  /** Whether it is time to start a new cache, which is what bounds the decoder's memory. */
  boolean isFull() {
    return runCount > MOST_RUNS
        || table.size() > 2 * MOST_RUNS
        || addresses.size() > MOST_RUNS
        || starts.size() + ends.size() > 2 * MOST_RUNS
        || blockReferences > MOST_BLOCK_REFERENCES;
  }

  KnownCode context(int pid, int bitness) {
    long key = (long) pid << Integer.SIZE | bitness;
    KnownCode context = contexts.get(key);
    if (context == null) {
      Isa isa =
          bitness == Long.SIZE ? Isa.X86_64 : bitness == Integer.SIZE ? Isa.X86_32 : Isa.X86_16;
      context = new KnownCode(new BlockReader(image, doubts, pid, isa));
      contexts.put(key, context);
    }
    return context;
  }

  int place(KnownCode context, long address) {
    int place = context.places.getOrDefault(address, NOWHERE);
    if (place == NOWHERE) {
      place = addresses.size();
      addresses.add(address);
      context.places.put(address, place);
    }
    return place;
  }

  long addressOf(int place) {
    return addresses.get(place);
  }

  /** Runs by number. Entries are never changed, so another thread may read those it was told of. */
  Run[] runs() {
    return runs;
  }

  /** Gives a number to what {@code walker} just walked. */
  int number(Walker walker) {
    if (walker.blocks.isEmpty()) {
      return EMPTY_RUN;
    }
    if (runCount == runs.length) {
      runs = Arrays.copyOf(runs, 2 * runCount);
    }
    DecodedBlock[] blocks = walker.blocks.toArray(new DecodedBlock[0]);
    runs[runCount] = new Run(family, runCount, blocks, walker.end, walker.endMapping);
    blockReferences += walker.blocks.size();
    return runCount++;
  }

  /** Enters a successful walk into the table, and returns its row. */
  int add(int key, long operand, KnownCode context, Walker walker) {
    int run = number(walker);
    if (walker.from != Long.MIN_VALUE) {
      starts.add(new Lease(~walker.from, key, operand, run));
      validFrom = Math.max(validFrom, walker.from);
    }
    if (walker.until != Long.MAX_VALUE) {
      ends.add(new Lease(walker.until, key, operand, run));
      validUntil = Math.min(validUntil, walker.until);
    }
    Goal next = walker.awaitsReturn ? Goal.RETURN_THEN_OUTCOMES : Goal.OUTCOMES;
    int nextKey = RunTable.key(place(context, walker.end), next, walker.outcomes);
    boolean defers = !walker.awaitsReturn && walker.outcomes != Walker.NO_OUTCOMES;
    int[] pushes = placesOf(context, walker.calls);
    return table.add(key, operand, nextKey, run, walker.popsReturn, pushes, defers);
  }

  private int[] placesOf(KnownCode context, LongArrayList calls) {
    int[] places = new int[calls.size()];
    for (int i = 0; i < places.length; i++) {
      places[i] = place(context, calls.get(i));
    }
    return places;
  }

  TimeWindow window() {
    return window;
  }

  void setWindow(TimeWindow now) {
    // An entry is right for the window that it was made in, even if its code was not there all
    // along.
    boolean isSame = now.coversSameAs(window);
    window = now;
    if (!isSame && !now.liesWithin(validFrom, validUntil)) {
      validUntil = expire(ends, now.until() - 1);
      validFrom = ~expire(starts, ~now.from());
    }
  }

  /** Drops the entries whose bound is at or before {@code now}, and returns the next bound. */
  private long expire(PriorityQueue<Lease> leases, long now) {
    for (Lease lease = leases.peek(); lease != null; lease = leases.peek()) {
      if (lease.bound > now) {
        return lease.bound;
      }
      leases.remove();
      int row = table.find(lease.key, lease.operand);
      if (row != RunTable.ABSENT && table.runAt(row) == lease.run) {
        table.remove(row);
      }
    }
    return Long.MAX_VALUE;
  }
}

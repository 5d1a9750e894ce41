package dev.footfall.internal.analysis.merged;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.StackTable;
import java.util.function.IntUnaryOperator;

/** One event's counts in a {@link Part}, by that part's numbers of threads and places. */
public final class EventCounts {
  /** The second half of a pair in {@link #hits}. */
  public static final long SAMPLES = 0;

  public static final long WEIGHT = 1;

  private static final int MOST_VARIANTS = 4;

  /** Each is a thread followed by places, leaf first. */
  public final StackTable stacks = new StackTable();

  public final LongArrayList samples = new LongArrayList();
  public final LongArrayList weights = new LongArrayList();

  /** By the place of the sampled instruction, which is not always a stack's leaf. */
  public final PairCounts hits = new PairCounts();

  /** Taken branches, and the straight runs between them, by the places of their ends. */
  public final PairCounts branches = new PairCounts();

  public final PairCounts runs = new PairCounts();

  public final Few rates = new Few(MOST_VARIANTS);
  public final Few fields = new Few(MOST_VARIANTS);

  /** How many sources have it. */
  public long sources;

  /** The earliest place that it has among a source's events, and in how many it is the first. */
  public long rank = Integer.MAX_VALUE;

  public long leads;

  /** Whether a source also has it with other modifiers, so that the two are meant to differ. */
  public boolean hasNamesake;

  public void add(int[] stack, int length, long sampleCount, long weight) {
    int number = stacks.intern(stack, length);
    if (number == samples.size()) {
      samples.add(sampleCount);
      weights.add(weight);
    } else {
      samples.buffer[number] = PairCounts.sum(samples.buffer[number], sampleCount);
      weights.buffer[number] = PairCounts.sum(weights.buffer[number], weight);
    }
  }

  public long totalSamples() {
    long total = 0;
    for (int stack = 0; stack < samples.size(); stack++) {
      total = PairCounts.sum(total, samples.get(stack));
    }
    return total;
  }

  /** Adds all that describes the event, and none of its counts. */
  public void addTraits(EventCounts other) {
    rates.addAll(other.rates);
    fields.addAll(other.fields);
    sources = PairCounts.sum(sources, other.sources);
    leads = PairCounts.sum(leads, other.leads);
    rank = Math.min(rank, other.rank);
    hasNamesake |= other.hasNamesake;
  }

  /** The arrays have the number here of each of the other's threads and places. */
  void addAll(EventCounts other, int[] threads, int[] places) {
    addTraits(other);
    int[] stack = new int[other.stacks.greatestLength()];
    for (int number = 0; number < other.stacks.size(); number++) {
      int length = other.stacks.copy(number, stack);
      stack[0] = threads[stack[0]];
      for (int i = 1; i < length; i++) {
        stack[i] = places[stack[i]];
      }
      add(stack, length, other.samples.buffer[number], other.weights.buffer[number]);
    }
    other.hits.forEach((place, what, count) -> hits.add(places[(int) place], what, count));
    addPairs(other.branches, place -> places[place], branches);
    addPairs(other.runs, place -> places[place], runs);
  }

  /** Adds pairs of places under other numbers. */
  public static void addPairs(PairCounts pairs, IntUnaryOperator place, PairCounts sum) {
    sum.reserve(pairs.size());
    pairs.forEach((from, to, count) ->
        sum.add(place.applyAsInt((int) from), place.applyAsInt((int) to), count));
  }
}

package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.naming.CommonPlaces;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.StackTable;
import org.jspecify.annotations.Nullable;

/**
 * How often each stack was sampled and what it weighs, before it has names. A stack is a {@link
 * #thread} followed by {@link #places}, leaf first.
 *
 * <p>Counts are a value: {@link #plus} is associative and commutative, and joins the threads of a
 * pass and the inputs of a report alike. What it takes for one place is said in {@link
 * CommonPlaces}. Not thread-safe.
 */
public final class StackCounts {
  private static final Recording.Times UNTIMED = new Recording.Times(0, 0);

  final Interner<ThreadLabel> threads = new Interner<>();
  final StackTable stacks = new StackTable();
  final LongArrayList samples = new LongArrayList();
  final LongArrayList weights = new LongArrayList();

  /** Where each stack first came. That orders the output, and has no part in what is equal. */
  final LongArrayList firstPositions = new LongArrayList();

  final StackTimes times;

  private final String unit;
  private final Places places;
  private final @Nullable CommonPlaces common;
  private final boolean threadIds;
  private long endPosition;

  /**
   * Empty counts for one input, or for one thread's share of it.
   *
   * @param unit of the weights, one of {@link Metric}'s
   * @param places made {@link Places#byIdentity}, and the same for all shares
   * @param whole the times of the input's samples
   */
  public StackCounts(String unit, Places places, StackDetail detail, Recording.Times whole) {
    this(unit, places, null, detail, whole);
  }

  private StackCounts(
      String unit,
      Places places,
      @Nullable CommonPlaces common,
      StackDetail detail,
      Recording.Times whole) {
    this.unit = unit;
    this.places = places;
    this.common = common;
    threadIds = detail.threadIds();
    times = new StackTimes(detail.times(), whole);
  }

  public Places places() {
    return places;
  }

  /** By place, whether a stack has it. Other counts of the same pass may have added the rest. */
  boolean[] usedPlaces() {
    boolean[] used = new boolean[places.size()];
    int[] elements = new int[stacks.greatestLength()];
    for (int stack = 0; stack < stacks.size(); stack++) {
      for (int i = stacks.copy(stack, elements) - 1; i > 0; i--) {
        used[elements[i]] = true;
      }
    }
    return used;
  }

  /** Whether the samples of some stack weigh more than those of another. */
  boolean weightsVary() {
    long each = samples.isEmpty() ? 0 : weights.buffer[0] / Math.max(1, samples.buffer[0]);
    for (int stack = 0; stack < samples.elementsCount; stack++) {
      if (weights.buffer[stack] != each * samples.buffer[stack]) {
        return true;
      }
    }
    return false;
  }

  public int thread(ThreadLabel thread) {
    boolean isKnownById = threadIds || thread.command().isEmpty();
    return threads.intern(isKnownById ? thread : thread.withoutIds());
  }

  /**
   * Counts a stack, and returns its number.
   *
   * @param position where in the input it was met
   */
  public int add(int[] stack, int length, long sampleCount, long weight, long position) {
    int number = stacks.intern(stack, length);
    if (number == samples.size()) {
      samples.add(0);
      weights.add(0);
      firstPositions.add(position);

      endPosition = Math.max(endPosition, PairCounts.sum(position, 1));
    }
    addTo(number, sampleCount, weight);
    return number;
  }

  /** Counts a stack again, by its number. */
  void addTo(int stack, long sampleCount, long weight) {
    samples.buffer[stack] = PairCounts.sum(samples.buffer[stack], sampleCount);
    weights.buffer[stack] = PairCounts.sum(weights.buffer[stack], weight);
  }

  /** Notes when what was just added happened, as precisely as was asked for. */
  public void addTime(int stack, long time, long sampleCount, long weight) {
    times.add(stack, time, sampleCount, weight);
  }

  /**
   * The sum of these counts and others in the same unit. It is built from the parts of both, so go
   * on with the result alone.
   */
  public StackCounts plus(StackCounts other) {
    return plus(other, 0);
  }

  /** As {@link #plus}, and the stacks that only {@code later} has are listed after all of these. */
  public StackCounts followedBy(StackCounts later) {
    return plus(later, endPosition);
  }

  private StackCounts plus(StackCounts other, long shift) {
    if (!other.unit.equals(unit)) {
      throw new IllegalArgumentException("cannot add " + other.unit + " to " + unit);
    }
    if (other.places == places) {
      addAll(other, null, shift);
      return this;
    }
    if (common != null) {
      addAll(other, common.adopt(other.places, other.usedPlaces()), shift);
      return this;
    }
    CommonPlaces both = new CommonPlaces();
    StackDetail detail = new StackDetail(TimeDetail.NONE, threadIds);
    return new StackCounts(unit, both.places(), both, detail, UNTIMED)
        .plus(this)
        .plus(other, shift);
  }

  /** {@code placeNumbers} has the number here of each of the other's places, unless it is equal. */
  private void addAll(StackCounts other, int @Nullable [] placeNumbers, long shift) {
    int[] threadNumbers = new int[other.threads.values().size()];
    for (int thread = 0; thread < threadNumbers.length; thread++) {
      threadNumbers[thread] = threads.intern(other.threads.values().get(thread));
    }
    int[] stackNumbers = new int[other.stacks.size()];
    int[] elements = new int[other.stacks.greatestLength()];
    for (int stack = 0; stack < stackNumbers.length; stack++) {
      int length = other.stacks.copy(stack, elements);
      elements[0] = threadNumbers[elements[0]];
      for (int i = 1; placeNumbers != null && i < length; i++) {
        elements[i] = placeNumbers[elements[i]];
      }
      long position = PairCounts.sum(other.firstPositions.buffer[stack], shift);
      int number =
          add(elements, length, other.samples.buffer[stack], other.weights.buffer[stack], position);
      firstPositions.buffer[number] = Math.min(firstPositions.buffer[number], position);
      stackNumbers[stack] = number;
    }
    times.log().addAll(other.times.log(), stackNumbers);
  }
}

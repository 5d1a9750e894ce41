package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.ObjectIntIdentityHashMap;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.naming.UnnamedAccount;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.ThreadPools;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names counted stacks, filters them by name, and makes a profile of them. */
public final class StackProfiler {
  private static final int UNUSED = -1;

  private final StackOptions options;
  private final Positions positions;
  private final int threads;
  private final Symbolizer symbolizer;
  private final StackProfile.Builder profile = new StackProfile.Builder();
  private final UnnamedAccount unnamed = new UnnamedAccount();

  public StackProfiler(StackOptions options, Positions positions, int threads) {
    this.positions = positions;
    this.options = options;
    this.threads = threads;
    this.symbolizer = new Symbolizer(options.inline(), options.demangle());
  }

  /**
   * Adds stacks in the order in which they first came, so that threads do not change the result.
   * That uses the counts up.
   */
  public void add(StackCounts counts) {
    Naming naming = new Naming(counts);
    int[] numbers = new int[counts.stacks.size()];
    for (int stack : RangeIndex.ascending(counts.firstPositions)) {
      numbers[stack] = naming.add(stack);
    }
    profile.addTimes(counts.times.log(), numbers);
    unnamed.endInput();
  }

  /** Also tells what could not be named. */
  public StackProfile finish(Metric metric, Diagnostics diagnostics) {
    unnamed.report(diagnostics);
    return profile.build(metric);
  }

  /** What is known of each place and thread of some counts, by its number there. */
  private final class Naming {
    private final StackCounts counts;
    private final Location[] locations;
    private final boolean[] used;
    private final boolean[] isUnnamed;
    private final int[] locationNumbers;
    private final ObjectIntIdentityHashMap<Location> numbersByObject =
        new ObjectIntIdentityHashMap<>();
    private final List<ThreadLabel> labels;
    private final int[] threadNumbers;
    private final boolean[] focused;
    private final boolean[] ignored;
    private final int[] elements;
    private final UnnamedPlumbing plumbing;

    Naming(StackCounts counts) {
      this.counts = counts;
      used = counts.usedPlaces();
      boolean keepsPositions =
          positions == Positions.KEPT
              || (positions == Positions.KEPT_IF_WEIGHTS_VARY && counts.weightsVary());
      locations = symbolizer.locate(counts.places(), used, keepsPositions, threads);
      plumbing = new UnnamedPlumbing(locations);
      isUnnamed = new boolean[locations.length];
      for (int place = 0; place < used.length; place++) {
        isUnnamed[place] = used[place] && !locations[place].isNamed();
      }
      locationNumbers = unused(locations.length);
      labels = ThreadPools.group(counts.threads.values(), !options.eachThread());
      threadNumbers = unused(labels.size());
      focused = matches(options.focus());
      ignored = matches(options.ignore());
      elements = new int[counts.stacks.greatestLength()];
    }

    /** Returns the stack's number in the profile, or -1 if it is filtered out. */
    int add(int stack) {
      int length = counts.stacks.copy(stack, elements);
      if ((options.focus() != null && !hasAny(focused, length))
          || (options.ignore() != null && hasAny(ignored, length))) {
        return UNUSED;
      }
      unnamed.beginStack(counts.samples.get(stack));
      int served =
          options.frames().plumbing() || !hasAny(isUnnamed, length)
              ? 0
              : plumbing.runtimesServed(elements, length);
      int thread = elements[0];
      if (threadNumbers[thread] == UNUSED) {
        threadNumbers[thread] = profile.thread(labels.get(thread));
      }
      elements[0] = threadNumbers[thread];
      for (int i = 1; i < length; i++) {
        int place = elements[i];
        if (locationNumbers[place] == UNUSED) {
          locationNumbers[place] = numberOf(locations[place]);
        }
        elements[i] = locationNumbers[place];
        if (isUnnamed[place] && (served == 0 || (plumbing.servedBy(place) & served) == 0)) {
          unnamed.add(counts.places().object(place), i == 1);
        }
      }
      return profile.add(elements, length, counts.samples.get(stack), counts.weights.get(stack));
    }

    /** Without positions, many places share one object, which is quicker to find than to hash. */
    private int numberOf(Location location) {
      int number = numbersByObject.getOrDefault(location, UNUSED);
      if (number == UNUSED) {
        number = profile.location(location);
        numbersByObject.put(location, number);
      }
      return number;
    }

    private boolean hasAny(boolean[] marked, int length) {
      for (int i = 1; i < length; i++) {
        if (marked[elements[i]]) {
          return true;
        }
      }
      return false;
    }

    private boolean[] matches(@Nullable Pattern pattern) {
      boolean[] marked = new boolean[locations.length];
      for (int place = 0; pattern != null && place < marked.length; place++) {
        for (Frame frame : used[place] ? locations[place].frames() : List.<Frame>of()) {
          marked[place] |= pattern.matcher(frame.function()).find();
        }
      }
      return marked;
    }

    private static int[] unused(int count) {
      int[] numbers = new int[count];
      Arrays.fill(numbers, UNUSED);
      return numbers;
    }
  }
}

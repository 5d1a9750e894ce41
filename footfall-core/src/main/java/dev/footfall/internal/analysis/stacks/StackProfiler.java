package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.naming.UnnamedAccount;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.SampleTimes;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.RangeIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names counted stacks, filters them by name, and merges them into one profile. */
public final class StackProfiler {
  private static final int UNUSED = -1;

  private final StackOptions options;
  private final int threads;
  private final Symbolizer symbolizer;
  private final StackProfile.Builder profile = new StackProfile.Builder();
  private final UnnamedAccount unnamed = new UnnamedAccount();
  private final boolean keepsThreadIds;

  /** The number in the profile of each place that earlier inputs had in a file or a kernel. */
  private final Map<CodeObject, LongIntHashMap> numbered = new WeakHashMap<>();

  private @Nullable Input previous;

  /** Without {@code keepsThreadIds}, threads of one name are one, however many runs are merged. */
  public StackProfiler(StackOptions options, boolean keepsThreadIds, int threads) {
    this.keepsThreadIds = keepsThreadIds;
    this.options = options;
    this.threads = threads;
    this.symbolizer = new Symbolizer(options.inline(), options.demangle());
  }

  /** Adds the stacks of one input, which several threads may have counted. */
  public void add(Places places, List<StackCounts> shares) {
    if (previous != null) {
      previous.remember();
    }
    Input input = new Input(places);
    previous = input;
    LongArrayList positions = new LongArrayList();
    LongArrayList sharesAndStacks = new LongArrayList();
    for (int share = 0; share < shares.size(); share++) {
      StackCounts counts = shares.get(share);
      positions.addAll(counts.firstPositions);
      for (int stack = 0; stack < counts.stacks.size(); stack++) {
        sharesAndStacks.add((long) share << 32 | stack);
      }
    }
    int[][] numbers = new int[shares.size()][];
    Arrays.setAll(numbers, share -> new int[shares.get(share).stacks.size()]);
    for (int index : RangeIndex.ascending(positions)) {
      int share = (int) (sharesAndStacks.get(index) >>> 32);
      int stack = (int) sharesAndStacks.get(index);
      numbers[share][stack] = input.add(shares.get(share), stack);
    }
    for (int share = 0; share < shares.size(); share++) {
      addTimes(shares.get(share).times, numbers[share]);
    }
    unnamed.endInput();
  }

  private void addTimes(SampleTimes times, int[] numbersInProfile) {
    for (int entry = 0; entry < times.size(); entry++) {
      int stack = numbersInProfile[times.stack(entry)];
      if (stack != UNUSED) {
        profile.addTime(times.time(entry), stack, times.samples(entry), times.weight(entry));
      }
    }
  }

  /** Also tells what could not be named. */
  public StackProfile finish(Metric metric, Diagnostics diagnostics) {
    unnamed.report(diagnostics);
    return profile.build(metric);
  }

  private final class Input {
    private final Places places;
    private final Location[] locations;
    private final int[] numberInProfile;
    private final boolean[] focused;
    private final boolean[] ignored;
    private int[] translated = new int[256];

    Input(Places places) {
      this.places = places;
      locations = new Location[places.size()];
      numberInProfile = new int[locations.length];
      for (int place = 0; place < locations.length; place++) {
        LongIntHashMap known = numbered.get(places.object(place));
        numberInProfile[place] =
            known == null ? UNUSED : known.getOrDefault(places.offset(place), UNUSED);
        if (numberInProfile[place] != UNUSED) {
          locations[place] = profile.locationNumbered(numberInProfile[place]);
        }
      }
      symbolizer.locate(places, locations, threads);
      focused = matches(options.focus());
      ignored = matches(options.ignore());
    }

    /** Generated code is left out, since no other input has the same. */
    void remember() {
      for (int place = 0; place < locations.length; place++) {
        CodeObject object = places.object(place);
        if (numberInProfile[place] != UNUSED && object.kind() != CodeKind.JIT) {
          numbered
              .computeIfAbsent(object, _ -> new LongIntHashMap())
              .put(places.offset(place), numberInProfile[place]);
        }
      }
    }

    /** Returns the stack's number in the profile, unless it is filtered out. */
    int add(StackCounts counts, int stack) {
      if ((options.focus() != null && !has(counts, stack, focused))
          || (options.ignore() != null && has(counts, stack, ignored))) {
        return UNUSED;
      }
      int length = counts.stacks.length(stack);
      if (translated.length < length) {
        translated = new int[2 * length];
      }
      unnamed.beginStack(counts.samples.get(stack));
      translated[0] = threadNumber(counts.threads.values().get(counts.stacks.element(stack, 0)));
      for (int i = 1; i < length; i++) {
        int place = counts.stacks.element(stack, i);
        if (numberInProfile[place] == UNUSED) {
          numberInProfile[place] = profile.location(locations[place]);
        }
        translated[i] = numberInProfile[place];
        if (!locations[place].isNamed()) {
          unnamed.add(places.object(place), i == 1);
        }
      }
      return profile.add(translated, length, counts.samples.get(stack), counts.weights.get(stack));
    }

    private int threadNumber(ThreadLabel thread) {
      boolean isKnownById = keepsThreadIds || thread.command().isEmpty();
      return profile.thread(isKnownById ? thread : new ThreadLabel(-1, -1, thread.command()));
    }

    private static boolean has(StackCounts counts, int stack, boolean[] marked) {
      for (int i = 1; i < counts.stacks.length(stack); i++) {
        if (marked[counts.stacks.element(stack, i)]) {
          return true;
        }
      }
      return false;
    }

    private boolean[] matches(@Nullable Pattern pattern) {
      boolean[] marked = new boolean[locations.length];
      for (int place = 0; pattern != null && place < marked.length; place++) {
        for (Frame frame : locations[place].frames()) {
          marked[place] |= pattern.matcher(frame.function()).find();
        }
      }
      return marked;
    }
  }
}

package dev.footfall.internal.analysis.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.analysis.report.FrameTraits.Function;
import dev.footfall.internal.analysis.stacks.FrameOptions;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Gives frames their language, and leaves out those that {@link FrameOptions} do not show. Every
 * stack keeps its weight, so a hidden frame's cost goes to its nearest caller that is shown.
 */
final class ShownFrames {
  private static final String HIDDEN = "[hidden]";

  /** All that is left of a stack whose every frame is hidden. */
  private static final Location NOTHING =
      new Location(
          new CodeFile(HIDDEN, null, CodeKind.NATIVE),
          0,
          List.of(new Frame(HIDDEN, HIDDEN, null, 0, false).inLanguage(Frame.NO_CODE)));

  private final StackProfile profile;
  private final FrameOptions options;
  private final FrameTraits traits;
  private final List<Location> locations = new ArrayList<>();

  /** By the numbers of functions. */
  private final BitSet hidden = new BitSet();

  private final StackProfile.Builder shown = new StackProfile.Builder();
  private final RecursionCollapser recursion;

  // The frames that are kept of one stack, from the root: each one's level, and its place there.
  private final IntArrayList levels = new IntArrayList();
  private final IntArrayList places = new IntArrayList();
  private final IntArrayList elements = new IntArrayList();

  // The new numbers of locations: of whole ones, and of a location followed by its places.
  private final int[] wholes;
  private final Map<IntArrayList, Integer> parts = new HashMap<>();

  private ShownFrames(StackProfile profile, FrameOptions options) {
    this.profile = profile;
    this.options = options;
    traits = new FrameTraits(profile);
    recursion = new RecursionCollapser(traits.count());
    wholes = new int[profile.locations().size()];
    Arrays.fill(wholes, -1);
    BitSet seen = new BitSet();
    for (int location = 0; location < wholes.length; location++) {
      locations.add(describe(profile.locations().get(location), traits.of(location), seen));
    }
  }

  static StackProfile of(StackProfile profile, FrameOptions options, Diagnostics diagnostics) {
    ShownFrames frames = new ShownFrames(profile, options);
    frames.checkLanguages(diagnostics);
    return frames.changesStacks() ? frames.reshaped() : profile.withLocations(frames.locations);
  }

  private Location describe(Location location, Function[] functions, BitSet seen) {
    Frame[] frames = new Frame[functions.length];
    for (int i = 0; i < frames.length; i++) {
      Frame frame = location.frames().get(i);
      int number = functions[i].number;
      if (!seen.get(number)) {
        seen.set(number);
        hidden.set(number, isHidden(frame.function()));
      }
      frame = frame.inLanguage(functions[i].language);
      frames[i] = options.tiers() ? frame.withTierInName() : frame;
    }
    return new Location(location.file(), location.offset(), List.of(frames));
  }

  private boolean isHidden(String function) {
    for (Pattern pattern : options.hide()) {
      if (pattern.matcher(function).find()) {
        return true;
      }
    }
    return false;
  }

  private void checkLanguages(Diagnostics diagnostics) {
    if (options.languages().isEmpty() || profile.stackCount() == 0) {
      return;
    }
    Set<String> present = new TreeSet<>();
    traits.all().forEach(function -> present.add(function.language));
    present.remove(Frame.NO_CODE);
    for (String language : new TreeSet<>(options.languages())) {
      if (!present.contains(language)) {
        diagnostics.warn(
            "no frame is in the language " + language + ", only in " + String.join(", ", present));
      }
    }
  }

  private boolean changesStacks() {
    for (Function function : traits.all()) {
      if (function.serves != 0 && !options.plumbing()) {
        return true;
      }
    }
    return !hidden.isEmpty() || !options.languages().isEmpty() || options.collapseRecursion();
  }

  private StackProfile reshaped() {
    int[] threads = profile.threads().stream().mapToInt(shown::thread).toArray();
    int[] numbers = new int[profile.stackCount()];
    for (int stack = 0; stack < numbers.length; stack++) {
      choose(stack);
      elements.elementsCount = 0;
      elements.add(threads[profile.thread(stack)]);
      addLocations(stack);
      numbers[stack] =
          shown.add(
              elements.buffer, elements.size(), profile.samples(stack), profile.weight(stack));
    }
    shown.addTimes(profile.times(), numbers);
    return shown.build(profile.metric()).withOrigin(profile.origin());
  }

  private void choose(int stack) {
    int served = options.plumbing() ? 0 : runtimesIn(stack);
    levels.elementsCount = 0;
    places.elementsCount = 0;
    recursion.beginStack();
    boolean isRoot = true;
    for (int level = profile.depth(stack) - 1; level >= 0; level--) {
      Function[] chain = traits.of(profile.location(stack, level));
      for (int place = chain.length - 1; place >= 0; place--) {
        Function function = chain[place];
        // The root stays, as it shows that the stack is whole.
        boolean isPlumbing = (function.serves & served) != 0 && !isRoot;
        isRoot = false;
        if (!hidden.get(function.number) && !isPlumbing && isWanted(function)) {
          keep(function, level, place);
        }
      }
    }
  }

  private boolean isWanted(Function function) {
    return options.languages().isEmpty()
        || function.language.equals(Frame.NO_CODE)
        || options.languages().contains(function.language);
  }

  private void keep(Function function, int level, int place) {
    if (options.collapseRecursion()) {
      levels.elementsCount = recursion.call(function.number);
      places.elementsCount = levels.elementsCount;
    }
    levels.add(level);
    places.add(place);
  }

  /** The runtimes of which the stack has a frame that plumbing can serve. */
  private int runtimesIn(int stack) {
    int runtimes = 0;
    for (int level = 0; level < profile.depth(stack); level++) {
      for (Function function : traits.of(profile.location(stack, level))) {
        runtimes |= function.runtime & ~function.serves;
      }
    }
    return runtimes;
  }

  /** Leaf first. The frames that are kept of one level stay one location. */
  private void addLocations(int stack) {
    if (levels.isEmpty()) {
      elements.add(shown.location(NOTHING));
    }
    for (int end = levels.size(), start; end > 0; end = start) {
      start = end - 1;
      while (start > 0 && levels.get(start - 1) == levels.get(start)) {
        start--;
      }
      int location = profile.location(stack, levels.get(start));
      boolean isWhole = end - start == traits.of(location).length;
      elements.add(isWhole ? whole(location) : part(location, start, end));
    }
  }

  private int whole(int location) {
    if (wholes[location] < 0) {
      wholes[location] = shown.location(locations.get(location));
    }
    return wholes[location];
  }

  private int part(int location, int start, int end) {
    IntArrayList key = IntArrayList.from(location);
    key.add(places.buffer, start, end - start);
    return parts.computeIfAbsent(
        key,
        _ -> {
          Location all = locations.get(location);
          List<Frame> frames = new ArrayList<>();
          for (int i = end - 1; i >= start; i--) {
            Frame frame = all.frames().get(places.get(i));
            // It was not inlined into the caller that is now shown for it.
            frames.add(i == start ? frame.notInlined() : frame);
          }
          return shown.location(new Location(all.file(), all.offset(), List.copyOf(frames)));
        });
  }
}

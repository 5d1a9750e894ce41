package dev.footfall.internal.analysis.report;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.SortKey;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.CostTable;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackProfile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Compares two profiles, function by function and stack by stack. */
public final class ProfileDiff {
  /** A smaller change, in percent of the whole, is not worth a look even if it is certain. */
  private static final double LEAST_CHANGE = 0.5;

  /** Callees share their phase of the run, and so their noise, which does not average out. */
  private static final double LEAST_CHANGE_WITH_CALLEES = 2;

  private static final double ALLOCATIONS_IN_A_RUN = 6;

  private static final CostTable.Row ABSENT = new CostTable.Row(List.of(), 0, 0, 0);

  private final Map<String, Location> locationsByName = new HashMap<>();
  private final StackProfile before;
  private final StackProfile after;
  private final Map<String, CostTable.Row> rowsBefore;
  private final Map<String, CostTable.Row> rowsAfter;
  private final TreeSet<String> names = new TreeSet<>();
  private final NoiseModel noise;
  private final double dispersion;
  private final boolean byLine;

  private ProfileDiff(StackProfile earlier, StackProfile later, boolean normalize, boolean byLine) {
    this.byLine = byLine;
    // A renamed binary must not make every stack new.
    String command =
        Collections.disjoint(commands(earlier), commands(later)) ? commands(later).getFirst() : "";
    after = byName(later, command);
    before = byName(earlier, command);
    rowsBefore = rows(before);
    rowsAfter = rows(after);
    names.addAll(rowsBefore.keySet());
    names.addAll(rowsAfter.keySet());
    List<NoiseModel.Counts> self =
        names.stream().map(name -> counts(rowBefore(name).self(), rowAfter(name).self())).toList();
    noise = new NoiseModel(self, period(before) / period(after), normalize);
    dispersion = Math.max(dispersionOf(before), dispersionOf(after));
  }

  /**
   * Compares the first profile of each report.
   *
   * @param normalize whether to factor out a change in the length of the run or the speed of the
   *     machine, that is, one that all functions share
   * @param byLine whether each source line is compared on its own, and not each function
   */
  public static Comparison of(
      StackReport before,
      StackReport after,
      boolean normalize,
      boolean byLine,
      Diagnostics diagnostics) {
    for (StackReport side : List.of(before, after)) {
      if (side.profile().totalWeight() == 0) {
        throw new FootfallException(side.title() + ": has no samples to compare");
      }
    }
    String earlier = before.profile().metric().event();
    String later = after.profile().metric().event();
    if (!EventChoice.bare(earlier).equals(EventChoice.bare(later))) {
      diagnostics.warn(
          "comparing "
              + earlier
              + " with "
              + later
              + ", which may not measure the same; --event chooses");
    }
    String unit = before.profile().metric().unit();
    if (!unit.equals(after.profile().metric().unit())) {
      diagnostics.warn(
          ("comparing weights in " + unit + " with weights in " + after.profile().metric().unit())
              + ", so only their shares mean anything; --weight samples compares samples");
    }
    return new ProfileDiff(before.profile(), after.profile(), normalize, byLine)
        .compare(before.title(), after.title(), diagnostics);
  }

  private Comparison compare(String earlierName, String laterName, Diagnostics diagnostics) {
    double scale = noise.scale() * period(after) / period(before);
    List<Comparison.Change> changes = new ArrayList<>();
    for (String name : names) {
      changes.add(
          new Comparison.Change(
              name,
              shift(rowBefore(name).self(), rowAfter(name).self(), LEAST_CHANGE),
              shift(rowBefore(name).total(), rowAfter(name).total(), LEAST_CHANGE_WITH_CALLEES)));
    }
    changes.sort(
        Comparator.<Comparison.Change>comparingDouble(change -> -Math.abs(change.self().change()))
            .thenComparingDouble(change -> -change.self().after()));
    StackProfile.Builder both = new StackProfile.Builder();
    for (int stack = 0; stack < after.stackCount(); stack++) {
      copy(after, stack, both, after.samples(stack), after.weight(stack));
    }
    LongArrayList baseline = new LongArrayList();
    baseline.resize(after.stackCount());
    for (int stack = 0; stack < before.stackCount(); stack++) {
      int number = copy(before, stack, both, 0, 0);
      baseline.resize(Math.max(baseline.size(), number + 1));
      baseline.set(number, Math.round(before.weight(stack) * scale));
    }
    return new Comparison(
        new Comparison.Side(earlierName, before.totalSamples(), before.totalWeight()),
        new Comparison.Side(laterName, after.totalSamples(), after.totalWeight()),
        both.build(after.metric()),
        Arrays.stream(baseline.toArray()).boxed().toList(),
        scale,
        List.copyOf(changes),
        diagnostics.texts());
  }

  private Comparison.Shift shift(long earlier, long later, double leastChange) {
    NoiseModel.Counts counts = counts(earlier, later);
    double percentBefore = 100.0 * earlier / before.totalWeight();
    double percentAfter = 100.0 * counts.after() / (noise.scale() * before.totalSamples());
    return new Comparison.Shift(
        percentBefore,
        percentAfter,
        Math.abs(percentAfter - percentBefore) >= leastChange && noise.isReal(counts, dispersion));
  }

  private NoiseModel.Counts counts(long earlier, long later) {
    return new NoiseModel.Counts(earlier / period(before), later / period(after));
  }

  private static double period(StackProfile profile) {
    return (double) profile.totalWeight() / profile.totalSamples();
  }

  /** Samples of allocations differ in weight, and come in runs, so they tell less than others. */
  private static double dispersionOf(StackProfile profile) {
    if (!profile.metric().event().equals(Lead.ALLOCATIONS)) {
      return 1;
    }
    double squares = 0;
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      squares += Math.pow((double) profile.weight(stack), 2) / Math.max(1, profile.samples(stack));
    }
    return ALLOCATIONS_IN_A_RUN * squares / profile.totalWeight() / period(profile);
  }

  private CostTable.Row rowBefore(String name) {
    return rowsBefore.getOrDefault(name, ABSENT);
  }

  private CostTable.Row rowAfter(String name) {
    return rowsAfter.getOrDefault(name, ABSENT);
  }

  private static Map<String, CostTable.Row> rows(StackProfile profile) {
    Map<String, CostTable.Row> rows = new HashMap<>();
    CostTable.of(profile, List.of(SortKey.FUNCTION))
        .forEach(row -> rows.put(row.values().getFirst(), row));
    return rows;
  }

  private static List<String> commands(StackProfile profile) {
    return CostTable.of(profile, List.of(SortKey.COMMAND)).stream()
        .map(row -> row.values().getFirst())
        .toList();
  }

  /**
   * The profile with nothing left of a frame but its stable name, so that inlining is no change.
   */
  private StackProfile byName(StackProfile profile, String command) {
    StackProfile.Builder renamed = new StackProfile.Builder();
    int[][] chains = new int[profile.locations().size()][];
    for (int i = 0; i < chains.length; i++) {
      Location location = profile.locations().get(i);
      chains[i] =
          location.frames().stream()
              .mapToInt(frame -> renamed.location(locationOf(location.file(), frame)))
              .toArray();
    }
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      String own = profile.threads().get(profile.thread(stack)).command();
      IntArrayList elements =
          IntArrayList.from(
              renamed.thread(new ThreadLabel(-1, -1, command.isEmpty() ? own : command)));
      for (int level = 0; level < profile.depth(stack); level++) {
        elements.add(chains[profile.location(stack, level)]);
      }
      renamed.add(elements.buffer, elements.size(), profile.samples(stack), profile.weight(stack));
    }
    return renamed.build(profile.metric());
  }

  private Location locationOf(CodeFile file, Frame frame) {
    String position = byLine ? frame.shortPosition() : null;
    String suffix = position == null ? "" : " (" + position + ")";
    Location known = locationsByName.get(frame.function() + suffix);
    if (known == null) {
      String name = StableNames.stable(frame.function()) + suffix;
      known =
          locationsByName.computeIfAbsent(
              name,
              _ ->
                  new Location(
                      file,
                      0,
                      List.of(
                          new Frame(name, frame.symbol() == null ? null : name, null, 0, false))));
      locationsByName.put(frame.function() + suffix, known);
    }
    return known;
  }

  private static int copy(
      StackProfile source, int stack, StackProfile.Builder target, long samples, long weight) {
    int[] elements = new int[source.depth(stack) + 1];
    elements[0] = target.thread(source.threads().get(source.thread(stack)));
    for (int level = 0; level < source.depth(stack); level++) {
      elements[level + 1] = target.location(source.locations().get(source.location(stack, level)));
    }
    return target.add(elements, elements.length, samples, weight);
  }
}

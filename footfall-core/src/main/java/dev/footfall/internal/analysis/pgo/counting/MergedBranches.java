package dev.footfall.internal.analysis.pgo.counting;

import static dev.footfall.internal.model.branches.BranchCounts.EXTERNAL;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.merged.BuildCounts;
import dev.footfall.internal.analysis.merged.BuildKey;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.analysis.recording.EventIndex;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.LlvmSettings;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.PairCounts;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/** Takes one binary's counts out of a merged profile, and holds them against its code. */
final class MergedBranches {
  private static final int BUILDS_TO_LIST = 3;

  private final String name;
  private final ProfiledBinary target;
  private final LlvmSettings settings;
  private final Diagnostics diagnostics;
  private final Facts facts;
  private final SortedMap<BuildKey, BuildCounts> own = new TreeMap<>();

  /** The samples of each other build that ran under the target's name. */
  private final SortedMap<BuildKey, Long> others = new TreeMap<>();

  MergedBranches(
      String name,
      Merge merge,
      ProfiledBinary target,
      LlvmSettings settings,
      Diagnostics diagnostics) {
    this.name = name;
    this.target = target;
    this.settings = settings;
    this.diagnostics = diagnostics;
    facts = merge.facts();
    for (Part part : merge.parts()) {
      part.builds.forEach((build, counts) -> {
        if (isTarget(build)) {
          own.computeIfAbsent(build, _ -> new BuildCounts()).addAll(counts);
        }
      });
    }
    Set<String> paths = new HashSet<>();
    own.values().forEach(counts -> paths.addAll(counts.paths.texts()));
    for (Part part : merge.parts()) {
      part.builds.forEach((build, counts) -> {
        if (!own.containsKey(build)
            && counts.paths.texts().stream()
                .anyMatch(path -> paths.contains(path) || target.hasName(path))) {
          others.merge(build, counts.samples(), PairCounts::sum);
        }
      });
    }
  }

  /** Fails if the filter asks for what a merge has summed. */
  void require(SampleFilter filter) {
    filter.require(name, Set.of());
    List<String> kept = facts.pgoEvents.texts();
    if (filter.event() != null && !new EventIndex(kept).meantBy(filter.event()).containsAll(kept)) {
      throw new FootfallException(
          (name + ": has summed the counts of " + facts.pgoEvents + " for pgo")
              + ", so --event cannot apply; give the recordings");
    }
  }

  boolean hasChosenLoads() {
    return facts.get(Facts.Total.CHOSEN_LOADS) > 0;
  }

  BinaryCounts counts(FileIdentity binary, boolean loadsOnly) {
    BinaryCounts result = new BinaryCounts(binary);
    result.loadSamples = facts.get(Facts.Total.LOAD_SAMPLES);
    own.forEach((build, counts) -> addLoads(counts, linker(build), result.loads));
    if (loadsOnly) {
      return result;
    }
    long inside = 0;
    for (Map.Entry<BuildKey, BuildCounts> build : own.entrySet()) {
      add(build.getValue(), linker(build.getKey()), result);
      inside = PairCounts.sum(inside, build.getValue().samples());
    }
    long usable =
        PairCounts.sum(facts.get(Facts.Total.BRANCH_SAMPLES), facts.get(Facts.Total.PLAIN_SAMPLES));
    long beside = facts.get(Facts.Total.PLAIN_SAMPLES_BESIDE_BRANCHES);
    long ofOtherEvents = facts.get(Facts.Total.SAMPLES_OF_OTHER_EVENTS);
    result.samples = PairCounts.sum(usable, PairCounts.sum(beside, ofOtherEvents));
    result.drop(BinaryCounts.Drop.ELSEWHERE, Math.max(0, usable - inside));
    result.drop(BinaryCounts.Drop.NO_BRANCHES, beside);
    result.drop(BinaryCounts.Drop.OTHER_EVENT, ofOtherEvents);
    return result;
  }

  /** Tells what a profile of these counts leaves out. */
  void warnOfGaps() {
    long ours = own.values().stream().mapToLong(BuildCounts::samples).reduce(0, PairCounts::sum);
    long theirs = others.values().stream().reduce(0L, PairCounts::sum);
    if (theirs > 0) {
      long all = PairCounts.sum(ours, theirs);
      diagnostics.warn(
          (name + ": " + Text.percent(theirs, all) + " of the samples in " + shortName())
              + (" are left out, being in " + Text.count(others.size(), "other build"))
              + (": " + listOfOthers(all)));
    }
    if (facts.get(Facts.Total.WITHOUT_ADDRESSES) > 0) {
      diagnostics.warn(name + ": " + withoutAddresses());
    }
  }

  String whyNothing() {
    String nothing = name + ": has no samples in " + target.name();
    if (own.isEmpty() && !others.isEmpty()) {
      long all = others.values().stream().reduce(0L, PairCounts::sum);
      return (nothing
              + ", which is the wrong binary: it has "
              + FileIdentity.of(target.binary().elf()))
          + (", and the recorded builds are " + listOfOthers(all));
    } else if (facts.get(Facts.Total.WITHOUT_ADDRESSES) > 0) {
      return nothing + "; " + withoutAddresses();
    }
    return nothing
        + (own.isEmpty()
            ? ", which may be the wrong binary; footfall info lists the recorded ones"
            : " that fit its code; profile a run that spends time in this build");
  }

  /** Copies counts to other addresses. A range with an end that has none is left out. */
  static void move(BranchCounts counts, LongUnaryOperator mover, BranchCounts result) {
    LongUnaryOperator end = address -> address == EXTERNAL ? EXTERNAL : mover.applyAsLong(address);
    moveRanges(counts.ranges(), mover, result.ranges());
    counts
        .branches()
        .forEach((from, to, count) ->
            result.addBranch(end.applyAsLong(from), end.applyAsLong(to), count));
    counts
        .mispredictions()
        .forEach((from, to, count) ->
            result.addMispredictions(end.applyAsLong(from), end.applyAsLong(to), count));
  }

  private static void moveRanges(PairCounts ranges, LongUnaryOperator mover, PairCounts result) {
    ranges.forEach((first, last, count) -> {
      long from = mover.applyAsLong(first);
      long to = mover.applyAsLong(last);
      result.add(from, to, from == EXTERNAL || to == EXTERNAL ? 0 : count);
    });
  }

  private void add(BuildCounts counts, LongUnaryOperator link, BinaryCounts result) {
    BranchCounts sampled = new BranchCounts();
    move(counts.branches, link, sampled);
    BranchCheck.copy(sampled, target.code(), result);
    result.halves.samples = PairCounts.sum(result.halves.samples, counts.branchSamples);
    result.halves.whole.addAll(sampled.ranges());
    moveRanges(counts.firstHalf, link, result.halves.first);

    PairCounts hits = new PairCounts();
    counts.hits.forEach((offset, _, count) -> hits.add(link.applyAsLong(offset), 0, count));
    BranchCheck.copyHits(hits, target.code(), result);

    move(counts.traced, link, result.branches);
    result.traced |= !counts.traced.isEmpty();
    addCallers(counts.byKernel, false, link, result);
    addCallers(counts.unwound, true, link, result);
  }

  private void addCallers(
      BuildCounts.Chained chained, boolean unwound, LongUnaryOperator link, BinaryCounts result) {
    if (!SampleCounter.wantsChains(settings, target.hasProbes(), unwound)) {
      return;
    }
    BranchCounts sampled = new BranchCounts();
    move(chained.branches, link, sampled);
    BinaryCounts checked = new BinaryCounts(result.binary);
    BranchCheck.copy(sampled, target.code(), checked);
    result.chained.addAll(checked.branches);
    result.contexts.addAll(chained.contexts);
    if (chained.unwalked > 0 && !target.isKernel()) {
      diagnostics.warn(
          (name + ": " + Text.count(chained.unwalked, "sample") + " of " + shortName())
              + " were merged without their callers; merge the recordings with "
              + (unwound && !target.hasProbes() ? "--contexts, and " : "")
              + "--symbol-dir where this binary is");
    }
  }

  private void addLoads(BuildCounts counts, LongUnaryOperator link, PairCounts result) {
    moveRanges(counts.loads, link, result);
    counts.nearLoads.forEach((offset, distance, count) -> {
      long instruction = link.applyAsLong(offset);
      if (instruction != EXTERNAL && target.holds(instruction + distance)) {
        result.add(instruction, instruction + distance, count);
      }
    });
  }

  private boolean isTarget(BuildKey build) {
    FileIdentity identity = build.identity();
    if (identity != null) {
      return identity.matches(target.binary().elf());
    }
    return build.isKernel() ? target.isKernel() : target.hasName(build.name());
  }

  /** From a build's offsets to the target's link-time addresses. */
  private LongUnaryOperator linker(BuildKey build) {
    if (!build.isKernel()) {
      return offset -> BuildLane.linked(target.binary(), offset);
    }
    String anchor = build.name().substring(KernelCode.NAME.length());
    long shift = anchor.isEmpty() ? 0 : target.binary().addressOf(anchor) - BuildKey.KERNEL_ANCHOR;
    return offset -> target.holds(offset + shift) ? offset + shift : EXTERNAL;
  }

  private String listOfOthers(long all) {
    return others.entrySet().stream()
            .sorted(Map.Entry.<BuildKey, Long>comparingByValue().reversed())
            .limit(BUILDS_TO_LIST)
            .map(other ->
                Objects.toString(other.getKey().identity(), "no identity")
                    + (" (" + Text.percent(other.getValue(), all) + ")"))
            .collect(Collectors.joining(", "))
        + (others.size() > BUILDS_TO_LIST ? " and more" : "");
  }

  private String withoutAddresses() {
    return ("pgo cannot use " + Text.count(facts.get(Facts.Total.WITHOUT_ADDRESSES), "source"))
        + " of it, being neither a recording nor perf script text with --show-mmap-events";
  }

  private String shortName() {
    return Text.baseName(target.name());
  }
}

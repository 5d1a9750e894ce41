package dev.footfall.internal.analysis.report;

import dev.footfall.FootfallException;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.code.Annotator;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.report.CodeSite;
import dev.footfall.internal.model.report.HotFunction;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the functions that are hottest in a report's profiles, for a page that carries code. */
final class HotListings {
  /** For each event. */
  private static final int MAX_FUNCTIONS = 40;

  /** A function with less of the weight is not hot. */
  private static final double LEAST_SHARE = 0.002;

  private final Supplier<Annotator> counted;
  private final int threads;
  private final Map<Candidate, Optional<Listing>> listings = new ConcurrentHashMap<>();
  private Map<CodeSite, Annotator.Position> positions = Map.of();
  private @Nullable Annotator annotator;

  private HotListings(Supplier<Annotator> counted, int threads) {
    this.counted = counted;
    this.threads = threads;
  }

  /** Adds what it needs to the recording's pass. Null if there are no such samples. */
  static @Nullable HotListings of(
      Recording recording,
      Pass<CurrentSample> pass,
      Places places,
      SampleFilter filter,
      @Nullable SourceFiles sources,
      int threads) {
    Disassembler disassembler =
        new Disassembler(
            Syntax.INTEL, sources, sources == null ? new Diagnostics() : recording.diagnostics());
    try {
      return new HotListings(
          Annotator.joining(pass, places, recording, filter, disassembler, threads), threads);
    } catch (FootfallException noSuchSamples) {
      return null; // counting the stacks fails for the same reason, and tells it
    }
  }

  /** As above, for the binaries of a merged profile. */
  static HotListings of(
      String name,
      Merge merge,
      RecordingReader reader,
      SampleFilter filter,
      @Nullable SourceFiles sources) {
    Disassembler disassembler =
        new Disassembler(
            Syntax.INTEL, sources, sources == null ? new Diagnostics() : reader.diagnostics());
    return new HotListings(
        () -> Annotator.joining(name, merge, reader, filter.event(), disassembler),
        reader.options().threads());
  }

  /** Lists the functions that are likely to be wanted, which needs no name of any stack yet. */
  void prepare() {
    try {
      Annotator ready = counted.get();
      annotator = ready;
      positions = ready.positions();
      list(
          ready,
          ready.hottest().stream()
              .limit(MAX_FUNCTIONS)
              .takeWhile(function -> ready.shareOf(function) >= LEAST_SHARE)
              .toList());
    } catch (FootfallException noKnownFunction) {
      // The report itself says why nothing has a name.
    }
  }

  /** The hot functions of each profile in turn. Call {@link #prepare} first. */
  List<HotFunction> hotIn(List<StackProfile> profiles) {
    if (annotator == null) {
      return List.of();
    }
    Set<Candidate> hot = new LinkedHashSet<>();
    Map<Candidate, Map<CodeSite, Double>> sites = new HashMap<>();
    for (StackProfile profile : profiles) {
      Map<Candidate, Double> shares = new LinkedHashMap<>();
      sharesOf(profile)
          .forEach((site, share) -> {
            Annotator.Position position = positions.get(site);
            if (position != null) {
              shares.merge(position.function(), share, Double::sum);
              sites
                  .computeIfAbsent(position.function(), _ -> new HashMap<>())
                  .merge(site, share, Math::max);
            }
          });
      shares.entrySet().stream()
          .filter(function -> function.getValue() >= LEAST_SHARE)
          .sorted(Map.Entry.<Candidate, Double>comparingByValue().reversed())
          .limit(MAX_FUNCTIONS)
          .forEach(function -> hot.add(function.getKey()));
    }
    list(annotator, List.copyOf(hot));
    List<HotFunction> functions = new ArrayList<>();
    for (Candidate function : hot) {
      listings
          .getOrDefault(function, Optional.empty())
          .ifPresent(
              listing -> functions.add(withSites(listing, sites.getOrDefault(function, Map.of()))));
    }
    return functions;
  }

  private static Map<CodeSite, Double> sharesOf(StackProfile profile) {
    long[] weights = new long[profile.locations().size()];
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      weights[CodeSite.lastRunIn(profile, stack)] += profile.weight(stack);
    }
    double whole = profile.totalWeight();
    Map<CodeSite, Double> shares = new LinkedHashMap<>();
    for (int location = 0; location < weights.length; location++) {
      if (weights[location] > 0) {
        CodeSite site = CodeSite.of(profile.locations().get(location));
        shares.merge(site, weights[location] / whole, Double::sum);
      }
    }
    return shares;
  }

  private HotFunction withSites(Listing listing, Map<CodeSite, Double> sites) {
    Map<CodeSite, Long> instructions = new HashMap<>();
    Map<Long, Double> shares = new HashMap<>();
    sites.forEach((site, share) -> {
      Annotator.Position position = positions.get(site);
      Listing.Instruction instruction =
          position == null ? null : listing.instructionAt(position.address());
      if (instruction != null) {
        instructions.put(site, instruction.address());
        shares.merge(instruction.address(), share, Math::max);
      }
    });
    return new HotFunction(listing, instructions, shares);
  }

  private void list(Annotator ready, List<Candidate> functions) {
    List<Candidate> missing =
        functions.stream().filter(function -> !listings.containsKey(function)).toList();
    Parallel.forEach(
        threads, missing.size(), i -> listings.put(missing.get(i), listed(ready, missing.get(i))));
  }

  /** Empty for a function whose bytes are not at hand, as with a perf map or kallsyms. */
  private static Optional<Listing> listed(Annotator ready, Candidate function) {
    try {
      return Optional.of(ready.withHeat(function));
    } catch (FootfallException noCode) {
      return Optional.empty();
    }
  }
}

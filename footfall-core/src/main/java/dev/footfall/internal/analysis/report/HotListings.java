package dev.footfall.internal.analysis.report;

import dev.footfall.FootfallException;
import dev.footfall.inspect.Syntax;
import dev.footfall.internal.analysis.code.Annotator;
import dev.footfall.internal.analysis.code.Candidate;
import dev.footfall.internal.analysis.code.Disassembler;
import dev.footfall.internal.analysis.code.SourceFiles;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.parallel.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Annotates the hottest functions of a recording, for a report that carries their code. */
final class HotListings {
  private static final int MAX_FUNCTIONS = 40;

  /** A function with less of the weight is not hot. */
  private static final double LEAST_SHARE = 0.002;

  private HotListings() {}

  /** Adds what it needs to the recording's pass. The result is for when that may run. */
  static Supplier<List<Listing>> of(
      Recording recording,
      Pass<CurrentSample> pass,
      Places places,
      SampleFilter filter,
      @Nullable SourceFiles sources,
      int threads) {
    String event =
        filter.event() != null || TraceInput.isChosen(recording, filter)
            ? filter.event()
            : EventChoice.byDefault(recording.data());
    Disassembler disassembler =
        new Disassembler(
            Syntax.INTEL, sources, sources == null ? new Diagnostics() : recording.diagnostics());
    try {
      Supplier<Annotator> annotator =
          Annotator.joining(
              pass, places, recording, filter.withEvent(event), disassembler, threads);
      return () -> list(annotator, threads);
    } catch (FootfallException noSuchSamples) {
      return List::of; // counting the stacks fails for the same reason, and tells it
    }
  }

  private static List<Listing> list(Supplier<Annotator> counted, int threads) {
    Annotator annotator;
    List<Candidate> hottest;
    try {
      annotator = counted.get();
      hottest = annotator.hottest();
    } catch (FootfallException noKnownFunction) {
      return List.of(); // the report itself says why nothing has a name
    }
    List<Candidate> hot =
        hottest.stream()
            .limit(MAX_FUNCTIONS)
            .takeWhile(function -> annotator.shareOf(function) >= LEAST_SHARE)
            .toList();
    @Nullable Listing[] listings = new Listing[hot.size()];
    Parallel.forEach(threads, hot.size(), i -> listings[i] = annotate(annotator, hot.get(i)));
    return Arrays.stream(listings).filter(Objects::nonNull).toList();
  }

  /** Null for a function whose bytes are not at hand, as with a perf map or kallsyms. */
  private static @Nullable Listing annotate(Annotator annotator, Candidate function) {
    try {
      return annotator.annotate(function);
    } catch (FootfallException noCode) {
      return null;
    }
  }
}

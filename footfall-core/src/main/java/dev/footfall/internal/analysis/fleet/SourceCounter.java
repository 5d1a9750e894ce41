package dev.footfall.internal.analysis.fleet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.footfall.internal.analysis.code.MergedHits;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.inventory.RecordingInfo;
import dev.footfall.internal.analysis.merged.EventCounts;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Few;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.merged.PlaceKeeper;
import dev.footfall.internal.analysis.merged.SourceChoice;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.ImportedSource;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.pgo.counting.BuildCounting;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingOrigin;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.ImportedStacks;
import dev.footfall.internal.analysis.stacks.MergedStacks;
import dev.footfall.internal.analysis.stacks.SampledStacks;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackDetail;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TracedStacks;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts all that a merge keeps of one recording or imported profile, in one pass. */
final class SourceCounter {
  private static final StackDetail DETAIL = new StackDetail(TimeDetail.NONE, true);

  private final RecordingReader reader;
  private final BuildCounting builds;
  private final int threads;
  private final Part part;
  private final PlaceKeeper keeper;

  SourceCounter(long id, RecordingReader reader, BuildCounting builds, int threads) {
    this.reader = reader;
    this.builds = builds;
    this.threads = threads;
    part = new Part(id);
    keeper = new PlaceKeeper(part, builds.identities());
  }

  /** Null if it is not chosen. */
  @Nullable Part count(Recording recording, SourceChoice choice) {
    PerfData data = recording.data();
    Map<String, String> about = RecordingInfo.about(data.features());
    about.remove("command"); // a merge is passed around, and arguments may be secret
    String host = Objects.requireNonNullElse(about.remove("host"), "");
    part.facts.describe(host, RecordingOrigin.of(recording));
    if (!isChosen(recording.name(), choice)) {
      return null;
    }
    about.forEach((key, value) -> part.facts.about(key).add(value));
    part.facts.add(Facts.Total.LOST_SAMPLES, data.census().lost());
    keepWholeNames(recording.threadNames().wholeNames());
    if (TraceInput.isChosen(recording, SampleFilter.ALL)) {
      countTrace(recording);
    } else {
      countSamples(recording);
    }
    return part;
  }

  /** Null if it is not chosen. */
  @Nullable Part count(Input input, ImportedSamples samples, SourceChoice choice) {
    part.facts.describe("", Origin.UNKNOWN);
    if (!isChosen(input.name(), choice)) {
      return null;
    }
    part.facts.add(Facts.Total.UNASKED_LEADS, input.kind() == InputKind.JFR ? 1 : 0);
    keepWholeNames(new ImportedSource(samples).wholeThreadNames());
    ImportedStacks source = new ImportedStacks(samples, reader, StackOptions.DEFAULT, DETAIL);
    List<String> names = source.events().stream().distinct().toList();
    List<Supplier<StackCounts>> wanted = names.stream().map(source::count).toList();
    List<StackCounts> counted = wanted.stream().map(Supplier::get).toList();
    IntUnaryOperator place = keeper.of(source.places());
    List<EventCounts> kept = begin(source, names);
    for (int rank = 0; rank < names.size(); rank++) {
      MergedStacks.keep(counted.get(rank), place, part, kept.get(rank));
    }
    if (input.kind() == InputKind.SCRIPT_TEXT) {
      builds.addScript(input.content(), reader, part);
    } else {
      part.facts.add(Facts.Total.WITHOUT_ADDRESSES, 1);
    }
    return part;
  }

  private boolean isChosen(String name, SourceChoice choice) {
    if (choice.asksForTime() && part.facts.start() == 0) {
      reader.diagnostics().warn(name + ": left out, as it does not tell the time of day");
    } else if (!choice.hosts().isEmpty() && part.facts.onlyHost() == null) {
      reader.diagnostics().warn(name + ": left out, as it does not tell its host");
    }
    return choice.test(part.facts) == SourceChoice.Match.ALL;
  }

  private void countSamples(Recording recording) {
    PerfData data = recording.data();
    Pass<CurrentSample> pass = RecordingSource.pass(recording, SampleFilter.ALL, threads);
    Places places = new Places();
    SampledStacks source =
        new SampledStacks(recording, pass, places, SampleWeight.PERIOD, DETAIL, null);
    List<String> names = source.events();
    List<EventCounts> begun = begin(source, names);
    List<Consumer<IntUnaryOperator>> results = new ArrayList<>();
    for (int rank = 0; rank < names.size(); rank++) {
      String name = names.get(rank);
      List<Event> events = source.named(name);
      EventCounts kept = begun.get(rank);
      kept.rates.add(RecordingInfo.rateOf(events.getFirst()));
      kept.fields.add(String.join(",", SampleField.names(events.getFirst().attr().sampleType())));
      Supplier<StackCounts> stacks = source.count(name);
      BiConsumer<IntUnaryOperator, EventCounts> hits =
          MergedHits.join(pass, places, recording, events);
      results.add(place -> MergedStacks.keep(stacks.get(), place, part, kept));
      results.add(place -> hits.accept(place, kept));
      if (!events.getFirst().unit().equals(Metric.BYTES)
          && Runtimes.allocationsIn(data, events, places, recording.diagnostics()) != null) {
        EventCounts second = part.event(new EventKey(name, Metric.BYTES, true));
        second.addTraits(kept);
        Supplier<StackCounts> inBytes =
            new SampledStacks(recording, pass, places, SampleWeight.BYTES, DETAIL, null)
                .count(name);
        results.add(place -> MergedStacks.keep(inBytes.get(), place, part, second));
      }
    }
    builds.join(recording, pass, part).run();
    IntUnaryOperator place = keeper.of(places);
    results.forEach(result -> result.accept(place));
  }

  private void countTrace(Recording recording) {
    StackSource source = new TracedStacks(reader, recording, StackOptions.DEFAULT, DETAIL);
    EventCounts kept = begin(source, source.events()).getFirst();
    StackCounts counts = source.count(TraceInput.EVENT).get();
    MergedStacks.keep(counts, keeper.of(counts.places()), part, kept);
    MergedHits.keepTrace(TraceInput.of(recording, threads), keeper, kept);
    builds.addTrace(TraceInput.of(recording, threads), part);
  }

  private List<EventCounts> begin(StackSource source, List<String> names) {
    Map<String, Long> namesakes = names.stream().collect(groupingBy(EventChoice::bare, counting()));
    List<EventCounts> begun = new ArrayList<>();
    for (String name : names) {
      String unit = requireNonNull(source.metricOf(name)).unit();
      EventCounts kept = part.event(new EventKey(name, unit, false));
      kept.sources = 1;
      kept.rank = begun.size();
      kept.leads = begun.isEmpty() ? 1 : 0;
      kept.hasNamesake = requireNonNull(namesakes.get(EventChoice.bare(name))) > 1;
      begun.add(kept);
    }
    return begun;
  }

  private void keepWholeNames(Map<String, Set<String>> names) {
    names.forEach((whole, ofKernel) -> {
      Few kept = part.kernelNamesOf(whole);
      ofKernel.forEach(kept::add);
    });
  }
}

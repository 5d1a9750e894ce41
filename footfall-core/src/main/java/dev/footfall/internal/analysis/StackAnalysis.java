package dev.footfall.internal.analysis;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.Metric;
import dev.footfall.internal.model.StackProfile;
import dev.footfall.internal.model.StackReport;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** From recordings to one stack profile: counts first, then names each distinct address once. */
public final class StackAnalysis {
  private static final int MAX_TITLED_INPUTS = 3;

  private final RecordingReader reader;
  private final StackOptions options;
  private final Diagnostics diagnostics;
  private final StackProfiler profiler;
  private @Nullable Event shown;
  private boolean traced;
  private long recordedSamples;

  private StackAnalysis(RecordingReader reader, StackOptions options) {
    this.reader = reader;
    this.options = options;
    this.diagnostics = reader.diagnostics();
    this.profiler = new StackProfiler(options, reader.options().threads());
  }

  /** Merges the inputs, which are opened one at a time. */
  public static StackReport report(
      RecordingReader reader, List<Path> inputs, StackOptions options) {
    StackAnalysis analysis = new StackAnalysis(reader, options);
    List<String> names = new ArrayList<>();
    for (Path input : inputs) {
      Recording recording = reader.open(input);
      names.add(recording.name());
      analysis.add(recording);
    }
    return analysis.finish(names);
  }

  private void add(Recording recording) {
    if (TraceInput.isChosen(recording, options.samples())) {
      addTrace(recording);
    } else if (traced) {
      diagnostics.warn(recording.name() + ": left out, as its samples cannot be added to a trace");
    } else {
      addSamples(recording);
    }
  }

  private void addTrace(Recording recording) {
    if (shown != null) {
      diagnostics.warn(recording.name() + ": left out, as its trace cannot be added to samples");
      return;
    }
    traced = true;
    Places places = new Places();
    TraceInput trace = TraceInput.of(reader, recording);
    profiler.add(places, List.of(TraceStacks.count(trace, options.samples(), places)));
  }

  private void addSamples(Recording recording) {
    if (recording.data().census().samples() == 0) {
      diagnostics.warn(recording.name() + ": has no samples");
      return;
    }
    recordedSamples += recording.data().census().samples();
    List<Event> events = choose(recording);
    Places places = new Places();
    Predicate<Sample> inTime = options.samples().timeTest(recording);
    List<StackCounts> shares = new ArrayList<>();
    long missingUserChains = 0;
    CutStacks cut = new CutStacks();
    for (StackCounter counter :
        recording.forEachSample(
            EventWeights.usableThreads(recording.data(), reader.options().threads()),
            () -> new StackCounter(recording, events, options, inTime, places))) {
      shares.add(counter.counts);
      cut.add(counter.cut);
      missingUserChains += counter.missingUserChains;
    }
    if (missingUserChains > 0) {
      diagnostics.warn(
          recording.name()
              + ": the deferred user stack of "
              + Text.count(missingUserChains, "sample")
              + " never arrived, so only kernel frames are shown for them");
    }
    if (!events.isEmpty()) {
      cut.report(recording.name(), events.getFirst().attr(), diagnostics);
    }
    profiler.add(places, shares);
  }

  /** The first input with samples decides the event, so that unlike weights are never summed. */
  private List<Event> choose(Recording recording) {
    String asked = options.samples().event();
    if (shown == null) {
      List<Event> events = EventChoice.chosen(recording, asked);
      shown = events.getFirst();
      return events;
    }
    String name = asked == null ? shown.name() : asked;
    List<Event> events = EventChoice.named(recording.data(), name);
    if (events.isEmpty()) {
      events = EventChoice.named(recording.data(), EventChoice.bare(name));
    }
    if (events.isEmpty()) {
      diagnostics.warn(
          recording.name()
              + ": left out, as it has no event "
              + name
              + "; it has "
              + EventChoice.names(recording.data().events()));
    }
    return events;
  }

  private StackReport finish(List<String> names) {
    boolean isTime = shown != null && shown.isClock() && options.weight() == Weight.PERIOD;
    Metric metric =
        new Metric(
            shown != null ? shown.name() : traced ? TraceInput.EVENT : "events",
            isTime ? Metric.NANOSECONDS : Metric.COUNT);
    StackProfile profile = profiler.finish(metric, diagnostics);
    if (profile.stackCount() == 0 && recordedSamples > 0) {
      diagnostics.warn(
          "none of the " + Text.count(recordedSamples, "sample") + " passes the filters");
    }
    List<String> remarks = new ArrayList<>();
    diagnostics.messages().forEach(message -> remarks.add(message.text()));
    String title =
        names.size() <= MAX_TITLED_INPUTS
            ? String.join(", ", names)
            : names.getFirst() + " and " + (names.size() - 1) + " more";
    return new StackReport(title, profile, List.copyOf(remarks));
  }
}

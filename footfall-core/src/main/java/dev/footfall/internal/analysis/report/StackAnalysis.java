package dev.footfall.internal.analysis.report;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingOrigin;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.ImportedStacks;
import dev.footfall.internal.analysis.stacks.SampledStacks;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackProfiler;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TracedStacks;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.model.stacks.StackProfile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** From inputs to a report: counts first, then names each distinct address once. */
public final class StackAnalysis {
  private static final int MAX_TITLED_INPUTS = 3;
  private static final int MAX_EVENTS = 16;

  /** One event, summed over the inputs. */
  private record Lane(String event, Metric metric, StackProfiler profiler) {}

  private final RecordingReader reader;
  private final StackOptions options;
  private final ReportDetail detail;
  private final Diagnostics diagnostics;
  private final List<Lane> lanes = new ArrayList<>();
  private List<Listing> listings = List.of();
  private Origin origin = Origin.UNKNOWN;

  private StackAnalysis(RecordingReader reader, StackOptions options, ReportDetail detail) {
    this.reader = reader;
    this.options = options;
    this.detail = detail;
    this.diagnostics = reader.diagnostics();
  }

  /** Merges the inputs, which are opened one at a time. */
  public static StackReport report(
      RecordingReader reader, List<Path> inputs, StackOptions options, ReportDetail detail) {
    StackAnalysis analysis = new StackAnalysis(reader, options, detail);
    List<String> names = new ArrayList<>();
    for (Path input : inputs) {
      StackSource source = analysis.open(input, inputs.size() == 1);
      names.add(source.name());
      analysis.add(source);
    }
    return analysis.finish(names);
  }

  private StackSource open(Path path, boolean isOnlyInput) {
    Input input = Input.open(path, diagnostics);
    ImportedSamples named = input.namedSamples(diagnostics);
    if (named != null) {
      return new ImportedStacks(named, reader);
    }
    if (!input.kind().isRecording()) {
      throw input.isNot("a perf.data recording, or a profile in a format that footfall reads");
    }
    Recording recording = reader.read(input);
    origin = origin.plus(RecordingOrigin.of(recording));
    if (detail.hotCode() && isOnlyInput) {
      listings =
          HotListings.of(
              recording, options.samples(), detail.sources(), reader.options().threads());
    }
    return TraceInput.isChosen(recording, options.samples())
        ? new TracedStacks(reader, recording)
        : new SampledStacks(recording, reader.options().threads());
  }

  private void add(StackSource source) {
    if (source.events().isEmpty()) {
      diagnostics.warn(source.name() + ": has no samples");
    } else if (lanes.isEmpty()) {
      begin(source);
    } else {
      lanes.forEach(lane -> merge(source, lane));
    }
  }

  /** The first input with samples decides the events, so that unlike weights are never summed. */
  private void begin(StackSource source) {
    String asked = options.samples().event();
    List<String> available = EventChoice.acrossCores(source.events());
    int shown = Math.min(available.size(), detail.allEvents() ? MAX_EVENTS : 1);
    if (asked == null) {
      EventChoice.noteOthers(
          source.name(),
          available.subList(0, shown),
          available.subList(shown, available.size()),
          diagnostics);
    }
    for (String event : asked == null ? available.subList(0, shown) : List.of(asked)) {
      StackSource.Counted counted = source.count(event, options, detail.times());
      if (counted == null) {
        throw new FootfallException(
            source.name() + ": " + EventChoice.lacks(event, source.events()));
      }
      lanes.add(
          new Lane(
              event,
              counted.metric(),
              new StackProfiler(options, detail.threadIds(), reader.options().threads())));
      lanes.getLast().profiler().add(counted.places(), counted.shares());
    }
  }

  private void merge(StackSource source, Lane lane) {
    // The first input may have run on one kind of core alone, and this one on both.
    String event =
        options.samples().event() == null ? EventChoice.withoutPmu(lane.event()) : lane.event();
    StackSource.Counted counted = source.count(event, options, detail.times());
    if (counted == null && (options.samples().event() == null || !event.contains("/"))) {
      counted = source.count(EventChoice.bare(lane.event()), options, detail.times());
    }
    if (counted == null) {
      diagnostics.warn(
          source.name() + ": left out, as it " + EventChoice.lacks(lane.event(), source.events()));
    } else if (!counted.metric().unit().equals(lane.metric().unit())) {
      diagnostics.warn(
          (source.name() + ": left out, as its weights are in " + counted.metric().unit())
              + (" and not in " + lane.metric().unit() + "; --weight samples merges them"));
    } else {
      lane.profiler().add(counted.places(), counted.shares());
    }
  }

  private StackReport finish(List<String> names) {
    List<StackProfile> profiles = new ArrayList<>();
    for (Lane lane : lanes) {
      // What could not be named is told once, for the event that is shown first.
      profiles.add(
          lane.profiler()
              .finish(lane.metric(), profiles.isEmpty() ? diagnostics : new Diagnostics()));
    }
    if (profiles.isEmpty()) {
      profiles.add(new StackProfile.Builder().build(new Metric("events", Metric.COUNT)));
    } else if (profiles.getFirst().stackCount() == 0) {
      diagnostics.warn("no sample passes the filters");
    }
    String title =
        names.size() <= MAX_TITLED_INPUTS
            ? String.join(", ", names)
            : names.getFirst() + " and " + (names.size() - 1) + " more";
    for (StackProfile profile : profiles) {
      if (profile.overflows()) {
        throw new FootfallException(
            (title + ": the weights of " + profile.metric().event())
                + " add up to more than 63 bits hold, so some are damaged; try --weight samples");
      }
    }
    profiles.replaceAll(profile -> profile.withOrigin(origin));
    return new StackReport(title, List.copyOf(profiles), listings, diagnostics.texts());
  }
}

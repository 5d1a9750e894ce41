package dev.footfall.internal.analysis.report;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingOrigin;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.ImportedStacks;
import dev.footfall.internal.analysis.stacks.MergedStacks;
import dev.footfall.internal.analysis.stacks.SampledStacks;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackDetail;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackProfiler;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.analysis.trace.TracedStacks;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.report.HotFunction;
import dev.footfall.internal.model.report.Lead;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.parallel.Parallel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** From inputs to a report: counts first, then names each distinct address once. */
public final class StackAnalysis {
  private static final int MAX_TITLED_INPUTS = 3;
  private static final int MAX_EVENTS = 16;

  private final RecordingReader reader;
  private final StackOptions options;
  private final ReportDetail detail;
  private final Diagnostics diagnostics;
  private final List<EventTotal> totals = new ArrayList<>();
  private @Nullable HotListings listings;
  private Origin origin = Origin.UNKNOWN;
  private boolean hasLeads;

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
    Map<Path, FileSeries> series = FileSeries.among(inputs);
    for (Path input : inputs) {
      StackSource source = analysis.open(input, inputs.size() == 1, series.get(input));
      names.add(source.name());
      if (!source.events().isEmpty()) {
        analysis.add(source);
      } else if (!series.containsKey(input)) {
        analysis.diagnostics.warn(source.name() + ": has no samples");
      }
    }
    inputs.stream()
        .map(series::get)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(each -> each.report(analysis.diagnostics));
    return analysis.finish(names);
  }

  /** Of a merge that has been read, such as a part of one. */
  public static StackReport report(
      RecordingReader reader, String name, Merge merge, StackOptions options, ReportDetail detail) {
    StackAnalysis analysis = new StackAnalysis(reader, options, detail);
    StackSource source = analysis.open(name, merge, true);
    if (!source.events().isEmpty()) {
      analysis.add(source);
    }
    return analysis.finish(List.of(name));
  }

  private StackSource open(String name, Merge merge, boolean isOnlyInput) {
    Facts facts = merge.facts();
    hasLeads = facts.get(Facts.Total.UNASKED_LEADS) < merge.sourceCount();
    origin = origin.plus(facts.origin());
    if (detail.hotCode() && isOnlyInput) {
      listings = HotListings.of(name, merge, reader, options.samples(), detail.sources());
    }
    return new MergedStacks(
        name, merge, reader, options, new StackDetail(detail.times(), detail.threadIds()));
  }

  private StackSource open(Path path, boolean isOnlyInput, @Nullable FileSeries series) {
    Input input = Input.open(path, diagnostics);
    if (input.kind() == InputKind.MERGE) {
      return open(input.name(), MergeFile.read(input.content()), isOnlyInput);
    }
    // The JDK samples allocations unasked, so they are not the question that its user brings.
    hasLeads = input.kind() != InputKind.JFR;
    StackDetail kept = new StackDetail(detail.times(), detail.threadIds());
    ImportedSamples named = input.namedSamples(diagnostics);
    if (named != null) {
      return new ImportedStacks(named, reader, options, kept);
    }
    if (!input.kind().isRecording()) {
      throw input.isNot("a perf.data recording, or a profile in a format that footfall reads");
    }
    Recording recording = series == null ? reader.read(input) : series.read(reader, input);
    Origin own = RecordingOrigin.of(recording);
    origin = origin.plus(series == null ? own : series.shareOf(own));
    int threads = reader.options().threads();
    Pass<CurrentSample> pass = RecordingSource.pass(recording, options.samples(), threads);
    Places places = Places.byIdentity();
    if (detail.hotCode() && isOnlyInput) {
      listings =
          HotListings.of(recording, pass, places, options.samples(), detail.sources(), threads);
    }
    return TraceInput.isChosen(recording, options.samples())
        ? new TracedStacks(reader, recording, options, kept)
        : new SampledStacks(
            recording,
            pass,
            places,
            options.weight(),
            kept,
            series == null ? null : series::cutStacksOf);
  }

  private void add(StackSource source) {
    boolean isFirst = totals.isEmpty();
    if (isFirst) {
      chooseEvents(source);
    }
    Map<EventTotal, Supplier<StackCounts>> wanted = new LinkedHashMap<>();
    for (EventTotal total : totals) {
      String event = isFirst ? total.event : counterpart(source, total);
      if (event != null) {
        wanted.put(total, source.count(event));
      }
    }
    wanted.forEach((total, counts) -> total.add(counts.get()));
  }

  /** The first input with samples decides the events, so that unlike weights are never summed. */
  private void chooseEvents(StackSource source) {
    String asked = options.samples().event();
    List<String> available = EventChoice.acrossCores(source.events());
    if (hasLeads) {
      available = Leads.inOrder(available);
    }
    int most =
        switch (detail.events()) {
          case FIRST -> 1;
          case LEADING -> hasLeads ? Leads.countIn(available) + 1 : 1;
          case ALL -> MAX_EVENTS;
        };
    int shown = Math.min(available.size(), most);
    if (asked == null) {
      EventChoice.noteOthers(
          source.name(),
          available.subList(0, shown),
          available.subList(shown, available.size()),
          diagnostics);
    }
    for (String event : asked == null ? available.subList(0, shown) : List.of(asked)) {
      Metric metric = source.metricOf(event);
      if (metric == null) {
        throw new FootfallException(
            source.name() + ": " + EventChoice.lacks(event, source.events()));
      }
      totals.add(
          new EventTotal(
              event,
              metric,
              new StackProfiler(options, detail.positions(), reader.options().threads())));
    }
  }

  /** What a later input calls the event of a total. Null, with a warning, if it has none to add. */
  private @Nullable String counterpart(StackSource source, EventTotal total) {
    // The first input may have run on one kind of core alone, and this one on both.
    boolean wasAsked = options.samples().event() != null;
    String event = wasAsked ? total.event : EventChoice.withoutPmu(total.event);
    Metric metric = source.metricOf(event);
    if (metric == null && !(wasAsked && event.contains("/"))) {
      event = EventChoice.bare(total.event);
      metric = source.metricOf(event);
    }
    if (metric == null) {
      diagnostics.warn(
          source.name() + ": left out, as it " + EventChoice.lacks(total.event, source.events()));
      return null;
    }
    if (!metric.unit().equals(total.metric.unit())) {
      diagnostics.warn(
          (source.name() + ": left out, as its weights are in " + metric.unit())
              + (" and not in " + total.metric.unit() + "; --weight samples merges them"));
      return null;
    }
    return event;
  }

  /** Each has long stretches that only one thread can work on, so they run side by side. */
  private void nameAndList() {
    if (listings != null) {
      List<Runnable> jobs = List.of(listings::prepare, () -> totals.forEach(EventTotal::name));
      Parallel.forEach(reader.options().threads(), jobs.size(), job -> jobs.get(job).run());
    }
  }

  private StackReport finish(List<String> names) {
    nameAndList();
    List<StackProfile> profiles = new ArrayList<>();
    for (EventTotal total : totals) {
      // What could not be named is told once, for the event that is shown first.
      profiles.add(total.finish(profiles.isEmpty() ? diagnostics : new Diagnostics()));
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
    profiles.replaceAll(profile -> Leads.refined(profile).withOrigin(origin));
    List<StackProfile> shown = new ArrayList<>();
    List<Lead> leads = new ArrayList<>();
    for (StackProfile profile : profiles) {
      shown.add(shownOf(profile, shown.isEmpty() ? diagnostics : new Diagnostics()));
      // The cause of a wait is found in all frames, shown or not.
      Lead lead = Leads.of(profile);
      if (lead != null) {
        StackProfile working =
            lead.working().equals(profile)
                ? shown.getLast()
                : shownOf(lead.working(), new Diagnostics());
        leads.add(new Lead(lead.event(), lead.causes(), working));
      }
    }
    List<HotFunction> hotCode = listings == null ? List.of() : listings.hotIn(shown);
    return new StackReport(
        title, List.copyOf(shown), List.copyOf(leads), hotCode, diagnostics.texts());
  }

  private StackProfile shownOf(StackProfile profile, Diagnostics told) {
    return ShownFrames.of(profile, options.frames(), told);
  }
}

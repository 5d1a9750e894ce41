package dev.footfall.internal.analysis.report;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackProfiler;
import dev.footfall.internal.analysis.stacks.StackSource;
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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** From inputs to a report: counts first, then names each distinct address once. */
public final class StackAnalysis {
  private static final int MAX_TITLED_INPUTS = 3;
  private static final int MAX_EVENTS = 16;

  /** What one input adds to the report. */
  private record Counted(
      String name,
      Origin origin,
      @Nullable FileSeries series,
      Map<EventTotal, StackCounts> counts) {}

  private final RecordingReader reader;
  private final StackOptions options;
  private final ReportDetail detail;
  private final Diagnostics diagnostics;
  private final List<EventTotal> totals = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private @Nullable HotListings listings;
  private Origin origin = Origin.UNKNOWN;

  /** What a report of no samples is about. */
  private @Nullable String firstEvent;

  private StackAnalysis(RecordingReader reader, StackOptions options, ReportDetail detail) {
    this.reader = reader;
    this.options = options;
    this.detail = detail;
    this.diagnostics = reader.diagnostics();
  }

  /** Merges the inputs. Only a single one can have its code listed. */
  public static StackReport report(
      RecordingReader reader, List<Path> inputs, StackOptions options, ReportDetail detail) {
    StackAnalysis analysis =
        new StackAnalysis(reader, options, inputs.size() == 1 ? detail : detail.withoutCode());
    analysis.addAll(inputs);
    return analysis.finish();
  }

  /** Of a merge that has been read, such as a part of one. */
  public static StackReport report(
      RecordingReader reader, String name, Merge merge, StackOptions options, ReportDetail detail) {
    StackAnalysis analysis = new StackAnalysis(reader, options, detail);
    analysis.add(analysis.countFirst(ReportInput.of(reader, name, merge, options, detail), null));
    return analysis.finish();
  }

  private void addAll(List<Path> inputs) {
    Map<Path, FileSeries> series = FileSeries.among(inputs, diagnostics);
    int done = 0;
    for (; done < inputs.size() && totals.isEmpty(); done++) {
      FileSeries own = series.get(inputs.get(done));
      add(countFirst(open(reader, inputs.get(done), own), own));
    }
    SideBySide.read(
        reader,
        inputs.subList(done, inputs.size()),
        (own, path) -> countLater(own, path, series.get(path)),
        this::add);
    inputs.stream()
        .map(series::get)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(each -> each.report(diagnostics));
  }

  private ReportInput open(RecordingReader own, Path path, @Nullable FileSeries series) {
    ReportInput input = ReportInput.open(own, path, series, options, detail);
    if (series == null && input.source().events().isEmpty()) {
      own.diagnostics().warn(input.source().name() + ": has no samples");
    }
    return input;
  }

  /** For the first input that has samples, and those before it. */
  private Counted countFirst(ReportInput input, @Nullable FileSeries series) {
    listings = input.listings();
    firstEvent = firstEvent == null ? input.firstEvent() : firstEvent;
    if (!input.source().events().isEmpty()) {
      chooseEvents(input.source(), input.hasLeads());
    }
    return count(input, series, total -> total.event);
  }

  /** Changes nothing here, so several threads may call it. */
  private Counted countLater(RecordingReader own, Path path, @Nullable FileSeries series) {
    ReportInput input = open(own, path, series);
    boolean hasSamples = !input.source().events().isEmpty();
    return count(
        input,
        series,
        total -> hasSamples ? counterpart(input.source(), total, own.diagnostics()) : null);
  }

  private Counted count(
      ReportInput input,
      @Nullable FileSeries series,
      Function<EventTotal, @Nullable String> eventOf) {
    Map<EventTotal, Supplier<StackCounts>> wanted = new LinkedHashMap<>();
    for (EventTotal total : totals) {
      String event = eventOf.apply(total);
      if (event != null) {
        wanted.put(total, input.source().count(event));
      }
    }
    Map<EventTotal, StackCounts> counts = new LinkedHashMap<>();
    wanted.forEach((total, supplier) -> counts.put(total, supplier.get()));
    return new Counted(input.source().name(), input.origin(), series, counts);
  }

  private void add(Counted input) {
    names.add(input.name);
    origin = origin.plus(input.series == null ? input.origin : input.series.shareOf(input.origin));
    input.counts.forEach(EventTotal::add);
  }

  /** The first input with samples decides the events, so that unlike weights are never summed. */
  private void chooseEvents(StackSource source, boolean hasLeads) {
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
  private @Nullable String counterpart(StackSource source, EventTotal total, Diagnostics told) {
    // The first input may have run on one kind of core alone, and this one on both.
    boolean wasAsked = options.samples().event() != null;
    String event = wasAsked ? total.event : EventChoice.withoutPmu(total.event);
    Metric metric = source.metricOf(event);
    if (metric == null && !(wasAsked && event.contains("/"))) {
      event = EventChoice.bare(total.event);
      metric = source.metricOf(event);
    }
    if (metric == null) {
      told.warn(
          source.name() + ": left out, as it " + EventChoice.lacks(total.event, source.events()));
      return null;
    }
    if (!metric.unit().equals(total.metric.unit())) {
      told.warn(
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

  private StackReport finish() {
    nameAndList();
    List<StackProfile> profiles = new ArrayList<>();
    for (EventTotal total : totals) {
      // What could not be named is told once, for the event that is shown first.
      profiles.add(total.finish(profiles.isEmpty() ? diagnostics : new Diagnostics()));
    }
    if (profiles.isEmpty()) {
      profiles.add(
          new StackProfile.Builder()
              .build(new Metric(Objects.requireNonNullElse(firstEvent, "events"), Metric.COUNT)));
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

package dev.footfall.internal.analysis.script;

import static java.util.Objects.requireNonNull;

import dev.footfall.internal.analysis.naming.UnnamedAccount;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.script.ScriptOptions.Extra;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ListedSample;
import dev.footfall.internal.model.script.SampleListener;
import dev.footfall.internal.model.script.ScriptField;
import dev.footfall.internal.model.script.Site;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Goes through a recording in order of time, and hands on the records that pass the filters. */
public final class SampleLister {
  private final Recording recording;
  private final PerfData data;
  private final ScriptOptions options;
  private final SampleFilter filter;
  private final Pass<CurrentSample> pass;
  private final List<ListedEvent> events;

  private final Sites sites;
  private final @Nullable FunctionFilter focus;
  private final @Nullable FunctionFilter ignore;

  private final UnnamedAccount unnamed = new UnnamedAccount();
  private final CutStacks cut = new CutStacks();
  private final CoarseCode coarse;
  private @Nullable NamedSample current;
  private @Nullable SampleListener listener;
  private long listed;

  /** Fails if the recording cannot give what the options ask for. */
  public SampleLister(Recording recording, ScriptOptions options) {
    this.recording = recording;
    this.options = options;
    data = recording.data();
    coarse = new CoarseCode(recording);
    filter = options.stacks().samples();
    pass = RecordingSource.passInTimeOrder(recording, filter, this::listSideband);
    events = options.fields().applyTo(data, options.shows(Extra.CALL_CHAINS));

    String asked = filter.event();
    for (Event event : asked == null ? data.events() : EventChoice.required(data, asked)) {
      // A sample that comes with its group's counters is listed once for each that has moved.
      ListedEvent shown = events.get(event.index());
      Collector<CurrentSample> lister = (sample, period) -> list(sample, shown, period);
      pass.add(RecordingSource.numbersOf(List.of(event)), () -> lister);
    }
    sites = new Sites(recording, options, events.getFirst().shows(ScriptField.SRCLINE));
    focus = filterBy(options.stacks().focus());
    ignore = filterBy(options.stacks().ignore());
  }

  /** A lister of the same records that has not listed them yet. */
  public SampleLister again() {
    return new SampleLister(recording, options);
  }

  public List<ListedEvent> events() {
    return events;
  }

  public void listHeader(SampleListener listener) {
    listener.header(Descriptions.header(data));
  }

  /** Can be called once; {@link #again} makes the next lister. */
  public void listRecords(SampleListener target) {
    listener = target;
    Diagnostics diagnostics = recording.diagnostics();
    long samples = data.census().samples();
    pass.run();
    cut.report(data.name(), diagnostics);
    coarse.report();
    unnamed.report(diagnostics);
    if (samples == 0) {
      diagnostics.warn(data.name() + ": has no samples");
    } else if (listed == 0) {
      diagnostics.warn("none of the " + Text.count(samples, "sample") + " passes the filters");
    }
  }

  private @Nullable FunctionFilter filterBy(@Nullable Pattern pattern) {
    return pattern == null ? null : new FunctionFilter(pattern, sites);
  }

  private void list(CurrentSample sample, ListedEvent event, long period) {
    if (current == null) {
      current = new NamedSample(recording, sample, sites, event);
    }
    NamedSample named = current;
    named.moveTo(event, period);
    if (!passesFunctionFilters(named)) {
      return;
    }
    if (event.chains()) {
      named.readChain();
      cut.count(named.end(), named.whyCut());
      named.keepInnermost(options.maxStack());
    } else if (event.shows(ScriptField.IP)) {
      named.readAddress();
    }
    if (event.shows(ScriptField.SYM)) {
      countUnnamed(named);
      coarse.count(sample.fields());
    }
    listed++;
    requireNonNull(listener).sample(named);
  }

  private boolean passesFunctionFilters(NamedSample named) {
    if (focus == null && ignore == null) {
      return true;
    }
    named.readWholeStack();
    return (focus == null || focus.matches(named)) && (ignore == null || !ignore.matches(named));
  }

  private void countUnnamed(NamedSample named) {
    unnamed.beginStack(1);
    for (int level = 0; level < named.depth(); level++) {
      Site site = named.site(level);
      if (site.function() == null) {
        unnamed.add(sites.objectOf(site), level == 0);
      }
    }
  }

  private void listSideband(PerfRecord record) {
    Descriptions.Described described = describe(record);
    if (described == null) {
      return;
    }
    String command = recording.threadNames().at(described.tid(), data.momentOf(record));
    // Every process sees the kernel's mappings.
    if (described.pid() >= 0
        && !filter.pids().isEmpty()
        && !filter.pids().contains(described.pid())) {
      return;
    }
    Event event = record.event();
    boolean hasOrigin = record.time() != PerfRecord.NO_TIME || record.tid() != -1;
    requireNonNull(listener)
        .sideband(
            events.get(event == null ? 0 : event.index()),
            hasOrigin
                ? new ListedSample.Origin(
                    command, record.pid(), record.tid(), record.cpu(), record.time())
                : new ListedSample.Origin(command, described.pid(), described.tid(), 0, 0),
            described.text());
  }

  private Descriptions.@Nullable Described describe(PerfRecord record) {
    return switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 ->
          options.shows(Extra.MAPPINGS) ? Descriptions.mapping(record) : null;
      case RecordType.COMM -> options.shows(Extra.TASKS) ? Descriptions.naming(record) : null;
      case RecordType.FORK, RecordType.EXIT ->
          options.shows(Extra.TASKS) ? Descriptions.task(record) : null;
      default -> null;
    };
  }
}

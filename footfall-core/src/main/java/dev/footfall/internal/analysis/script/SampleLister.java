package dev.footfall.internal.analysis.script;

import dev.footfall.internal.analysis.naming.UnnamedAccount;
import dev.footfall.internal.analysis.recording.CoarseCode;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventWeights;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.script.ScriptOptions.Extra;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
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
import dev.footfall.internal.perfdata.Sample;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Goes through a recording in order of time, and hands on the records that pass the filters. */
public final class SampleLister {
  private final Recording recording;
  private final PerfData data;
  private final ScriptOptions options;
  private final SampleFilter filter;
  private final Predicate<Sample> inTime;
  private final List<ListedEvent> events;

  /** Null for an event that was not chosen. */
  private final @Nullable EventWeights[] weights;

  private final Sites sites;
  private final @Nullable FunctionFilter focus;
  private final @Nullable FunctionFilter ignore;
  private final Sample sample;
  private final NamedSample named;
  private final UnnamedAccount unnamed = new UnnamedAccount();
  private final CutStacks cut = new CutStacks();
  private final CoarseCode coarse;
  private long listed;

  /** Fails if the recording cannot give what the options ask for. */
  public SampleLister(Recording recording, ScriptOptions options) {
    this.recording = recording;
    this.options = options;
    data = recording.data();
    coarse = new CoarseCode(recording);
    filter = options.stacks().samples();
    inTime = filter.timeTest(recording);
    events = options.fields().applyTo(data, options.shows(Extra.CALL_CHAINS));
    weights = new EventWeights[events.size()];
    String asked = filter.event();
    for (Event event : asked == null ? data.events() : EventChoice.required(data, asked)) {
      weights[event.index()] = new EventWeights(List.of(event));
    }
    sites = new Sites(recording, options, events.getFirst().shows(ScriptField.SRCLINE));
    focus = filterBy(options.stacks().focus());
    ignore = filterBy(options.stacks().ignore());
    sample = data.newSample();
    named = new NamedSample(recording, sample, sites, events.getFirst());
  }

  public List<ListedEvent> events() {
    return events;
  }

  public void listHeader(SampleListener listener) {
    listener.header(Descriptions.header(data));
  }

  public void listRecords(SampleListener listener) {
    Diagnostics diagnostics = recording.diagnostics();
    long samples = data.census().samples();
    try (Stage stage = diagnostics.begin("listing " + data.name(), samples)) {
      data.forEachInTimeOrder(record -> {
        if (record.type() == RecordType.SAMPLE) {
          listSample(record, listener);
          stage.advance(1);
        } else {
          listSideband(record, listener);
        }
      });
    }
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

  /** A sample that comes with its group's counters is listed once for each that has moved. */
  private void listSample(PerfRecord record, SampleListener listener) {
    sample.read(record);
    if (sample.counterCount() == 0) {
      listAs(sample.event().index(), listener);
      return;
    }
    BitSet counted = new BitSet();
    counted.set(sample.event().index());
    for (int i = 0; i < sample.counterCount(); i++) {
      Event event = sample.counterEvent(i);
      counted.set(event == null ? sample.event().index() : event.index());
    }
    for (int event = counted.nextSetBit(0); event >= 0; event = counted.nextSetBit(event + 1)) {
      listAs(event, listener);
    }
  }

  private void listAs(int index, SampleListener listener) {
    EventWeights weigher = weights[index];
    long period = weigher == null ? EventWeights.NOT_CHOSEN : weigher.of(sample);
    if (period == EventWeights.NOT_CHOSEN
        || !inTime.test(sample)
        || !filter.accepts(recording.threadOf(sample))) {
      return;
    }
    ListedEvent event = events.get(index);
    named.moveTo(event, period);
    if (!passesFunctionFilters()) {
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
      countUnnamed();
      coarse.count(sample);
    }
    listed++;
    listener.sample(named);
  }

  private boolean passesFunctionFilters() {
    if (focus == null && ignore == null) {
      return true;
    }
    named.readWholeStack();
    return (focus == null || focus.matches(named)) && (ignore == null || !ignore.matches(named));
  }

  private void countUnnamed() {
    unnamed.beginStack(1);
    for (int level = 0; level < named.depth(); level++) {
      Site site = named.site(level);
      if (site.function() == null) {
        unnamed.add(sites.objectOf(site), level == 0);
      }
    }
  }

  private void listSideband(PerfRecord record, SampleListener listener) {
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
    listener.sideband(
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

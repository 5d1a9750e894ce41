package dev.footfall.internal.analysis.inventory;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.ObjectLongHashMap;
import dev.footfall.internal.analysis.naming.PlaceResolver;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.RecordingSummary;
import dev.footfall.internal.model.RecordingSummary.CommandSamples;
import dev.footfall.internal.model.RecordingSummary.EventSummary;
import dev.footfall.internal.model.RecordingSummary.FileSamples;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Describes a recording. It opens no binary. */
public final class RecordingInfo {
  private RecordingInfo() {}

  public static RecordingSummary of(Recording recording, int threads) {
    PerfData data = recording.data();
    Places places = new Places();
    Map<String, Long> commands = new HashMap<>();
    Map<CodeFile, Long> files = new HashMap<>();
    Pass<CurrentSample> pass = RecordingSource.pass(recording, SampleFilter.ALL, threads);
    for (Tally tally : pass.add(null, () -> new Tally(recording, places)).get()) {
      for (var entry : tally.commands) {
        commands.merge(entry.key, entry.value, Long::sum);
      }
      for (var entry : tally.leaves) {
        files.merge(Symbolizer.fileOf(places.object(entry.key)), entry.value, Long::sum);
      }
    }
    Map<String, Long> records = new LinkedHashMap<>();
    long unknown = 0;
    for (Map.Entry<Integer, Long> kind : data.census().records().entrySet()) {
      records.put(RecordType.name(kind.getKey()), kind.getValue());
      unknown += RecordType.isKnown(kind.getKey()) ? 0 : kind.getValue();
    }
    Recording.Times times = recording.times();
    return new RecordingSummary(
        data.name(),
        about(data.features()),
        data.census().samples(),
        data.census().lost(),
        times.last() - times.first(),
        data.events().stream().map(event -> summarize(data, event)).toList(),
        commandsInOrder(commands),
        filesInOrder(files),
        records,
        unknown,
        data.features().unknown());
  }

  static List<CommandSamples> commandsInOrder(Map<String, Long> commands) {
    return commands.entrySet().stream()
        .map(entry -> new CommandSamples(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong(CommandSamples::samples)
                .reversed()
                .thenComparing(CommandSamples::name))
        .toList();
  }

  static List<FileSamples> filesInOrder(Map<CodeFile, Long> files) {
    return files.entrySet().stream()
        .map(entry -> new FileSamples(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong(FileSamples::samples)
                .reversed()
                .thenComparing(entry -> entry.file().toString()))
        .toList();
  }

  /** Facts about the machine and the run, by their names in JSON. */
  public static Map<String, String> about(Features features) {
    Map<String, String> about = new LinkedHashMap<>();
    about.put("command", String.join(" ", features.commandLine()));
    for (Map.Entry<String, Integer> fact :
        List.of(
            Map.entry("host", Features.HOSTNAME),
            Map.entry("kernel", Features.OS_RELEASE),
            Map.entry("architecture", Features.ARCH),
            Map.entry("cpu", Features.CPU_DESCRIPTION),
            Map.entry("recorder", Features.VERSION))) {
      about.put(fact.getKey(), Objects.requireNonNullElse(features.text(fact.getValue()), ""));
    }
    about.values().removeIf(String::isBlank);
    return about;
  }

  private static EventSummary summarize(PerfData data, Event event) {
    EventAttr attr = event.attr();
    Event leader = EventChoice.leaderOf(data, event);
    return new EventSummary(
        event.name(),
        data.census().samples(event),
        rateOf(event),
        SampleField.names(attr.sampleType()),
        leader == null ? null : leader.name());
  }

  public static String rateOf(Event event) {
    EventAttr attr = event.attr();
    if (event.name().equals(AllocationEvent.NAME)) {
      return "varies";
    }
    return attr.has(EventAttr.FREQ) ? attr.samplePeriod() + " Hz" : "every " + attr.samplePeriod();
  }

  private static final class Tally implements Collector<CurrentSample> {
    final ObjectLongHashMap<String> commands = new ObjectLongHashMap<>();
    final IntLongHashMap leaves = new IntLongHashMap();

    private final PlaceResolver resolver;

    Tally(Recording recording, Places places) {

      this.resolver = new PlaceResolver(recording.image(), places);
    }

    @Override
    public void collect(CurrentSample recorded, long weight) {
      Sample sample = recorded.fields();
      commands.addTo(recorded.thread().command(), 1);
      leaves.addTo(
          resolver.resolve(sample.pid(), sample.cpuMode(), recorded.moment(), sample.ip()), 1);
    }
  }
}

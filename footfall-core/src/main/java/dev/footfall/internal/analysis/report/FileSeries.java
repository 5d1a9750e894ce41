package dev.footfall.internal.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.footfall.FootfallException;
import dev.footfall.Warning;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.recording.CutStacks;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of one recording with {@code --switch-output}, which share a timeline and their
 * warnings. They are known by their reference to the wall clock, which is taken once for all.
 */
final class FileSeries {
  private final List<Path> paths = new ArrayList<>();
  private final Map<String, Diagnostics> heldBack = new LinkedHashMap<>();
  private final Map<String, CutStacks> cutByEvent = new LinkedHashMap<>();
  private long first = Long.MAX_VALUE;
  private long last;
  private boolean hasDuration;

  private FileSeries() {}

  /** The series of each input that is in one with another. */
  static Map<Path, FileSeries> among(List<Path> inputs, Diagnostics diagnostics) {
    Map<Features.ClockReference, FileSeries> byClock = new HashMap<>();
    List<Path> unfinished = new ArrayList<>();
    for (Path input : inputs.size() > 1 ? inputs : List.<Path>of()) {
      Features features = headerOf(input);
      Features.ClockReference clock = features == null ? null : features.clockReference();
      Features.TimeSpan span = features == null ? null : features.timeSpan();
      if (clock != null && span != null) {
        byClock.computeIfAbsent(clock, _ -> new FileSeries()).add(input, span.first(), span.last());
      } else if (features != null && features.section(Features.EVENT_DESC) == null) {
        unfinished.add(input);
      }
    }
    for (Path input : byClock.isEmpty() ? List.<Path>of() : unfinished) {
      PerfData data = PerfData.open(input, new Diagnostics());
      FileSeries series = byClock.get(data.features().clockReference());
      if (series != null) {
        series.add(input, data.census().firstTime(), data.census().lastTime());
      }
    }
    Map<Path, FileSeries> byPath = new LinkedHashMap<>();
    for (FileSeries series : byClock.values()) {
      if (series.paths.size() > 1 && series.last > 0) {
        series.paths.forEach(path -> byPath.put(path, series));
      }
    }
    for (Path input : inputs) {
      FileSeries series = byPath.get(input);
      if (series != null) {
        series.heldBack.putIfAbsent(input.toString(), diagnostics.holdingBack());
      }
    }
    return byPath;
  }

  /** Several threads may read parts at once. */
  Recording read(RecordingReader reader, Input part) {
    Diagnostics own = requireNonNull(heldBack.get(part.path().toString()));
    return reader.readPart(part, new Recording.Times(first, last), own);
  }

  /** Each part spans the whole series, whose duration must count once. */
  Origin shareOf(Origin part) {
    boolean isFirst = !hasDuration;
    hasDuration = true;
    return isFirst ? part : new Origin(part.start(), 0, part.programs(), part.isExcerpt());
  }

  /** Where all parts count the incomplete stacks of an event. */
  synchronized CutStacks cutStacksOf(String event) {
    return cutByEvent.computeIfAbsent(event, _ -> new CutStacks());
  }

  /** Tells once what several parts said, in other numbers perhaps. Damage is told of each. */
  void report(Diagnostics diagnostics) {
    Map<String, List<Warning>> alike = new LinkedHashMap<>();
    heldBack.forEach((name, own) -> {
      for (Warning message : own.messages()) {
        String text = message.text();
        boolean isOfFile = text.startsWith(name) && message.severity() != Warning.Severity.DAMAGE;
        String key =
            isOfFile ? text.substring(name.length()).replaceAll("[0-9][0-9,.]*|s\\b", "") : text;
        alike.computeIfAbsent(key, _ -> new ArrayList<>()).add(message);
      }
    });
    for (List<Warning> messages : alike.values()) {
      Warning sample = messages.getFirst();
      String others = " (and likewise " + Text.count(messages.size() - 1L, "other file") + ")";
      diagnostics.add(
          sample.severity(), sample.text() + (sample.equals(messages.getLast()) ? "" : others));
    }
    String name = paths.getFirst() + " and " + (paths.size() - 1) + " more";
    cutByEvent.values().forEach(cut -> cut.report(name, diagnostics));
  }

  private void add(Path path, long firstSample, long lastSample) {
    if (!paths.contains(path)) {
      paths.add(path);
    }
    if (lastSample > 0) {
      first = Math.min(first, firstSample);
      last = Math.max(last, lastSample);
    }
  }

  /** Null for anything but a plain perf.data. What is wrong with it is told when it is read. */
  private static @Nullable Features headerOf(Path input) {
    try {
      return Files.isRegularFile(input) ? PerfData.featuresInHeader(Bytes.map(input)) : null;
    } catch (FootfallException _) {
      return null;
    }
  }
}

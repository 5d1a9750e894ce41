package dev.footfall.internal.analysis.inventory;

import dev.footfall.internal.analysis.merged.EventCounts;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Facts;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergedPlaces;
import dev.footfall.internal.analysis.merged.Part;
import dev.footfall.internal.analysis.merged.Place;
import dev.footfall.internal.analysis.stacks.MergedEvents;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.RecordingSummary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.tables.PairCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Describes a merged profile. It opens no binary. */
public final class MergeInfo {
  private MergeInfo() {}

  public static RecordingSummary of(String name, Merge merge, BinaryLocator locator) {
    MergedPlaces places = new MergedPlaces(merge, locator);
    Map<EventKey, Long> byEvent = new HashMap<>();
    Map<String, Long> commands = new HashMap<>();
    Map<CodeFile, Long> files = new HashMap<>();
    for (Part part : merge.parts()) {
      part.events.forEach((key, counts) -> {
        if (!key.isSecond()) {
          byEvent.merge(key, counts.totalSamples(), PairCounts::sum);
          tally(part, counts, places, commands, files);
        }
      });
    }
    MergedEvents events = new MergedEvents(merge);
    List<RecordingSummary.EventSummary> summaries = new ArrayList<>();
    for (EventKey key : events.keys()) {
      EventCounts traits = events.traitsOf(key);
      summaries.add(
          new RecordingSummary.EventSummary(
              key.name(),
              byEvent.getOrDefault(key, 0L),
              traits.rates.texts().isEmpty() ? "-" : traits.rates.toString(),
              traits.fields.texts().stream()
                  .flatMap(all -> Arrays.stream(all.split(",", -1)))
                  .distinct()
                  .toList(),
              null));
    }
    Facts facts = merge.facts();
    return new RecordingSummary(
        name,
        about(merge, facts),
        byEvent.values().stream().reduce(0L, PairCounts::sum),
        facts.get(Facts.Total.LOST_SAMPLES),
        facts.get(Facts.Total.DURATION),
        summaries,
        RecordingInfo.commandsInOrder(commands),
        RecordingInfo.filesInOrder(files),
        Map.of(),
        0,
        List.of());
  }

  private static void tally(
      Part part,
      EventCounts counts,
      MergedPlaces places,
      Map<String, Long> commands,
      Map<CodeFile, Long> files) {
    List<Place> all = part.places.values();
    for (int stack = 0; stack < counts.stacks.size(); stack++) {
      long samples = counts.samples.get(stack);
      String command = part.threads.values().get(counts.stacks.element(stack, 0)).command();
      commands.merge(command, samples, PairCounts::sum);
      files.merge(
          places.fileOf(all.get(counts.stacks.element(stack, 1))), samples, PairCounts::sum);
    }
  }

  private static Map<String, String> about(Merge merge, Facts facts) {
    Map<String, String> about = new LinkedHashMap<>();
    about.put("sources", Text.grouped(merge.sourceCount()));
    about.put("apart_by", merge.grain().toString());
    about.put("host", facts.hosts.toString());
    if (facts.start() > 0) {
      about.put("from", Instant.EPOCH.plusNanos(facts.start()).toString());
      about.put("until", Instant.EPOCH.plusNanos(facts.end()).toString());
    }
    facts.about.forEach((key, values) -> about.putIfAbsent(key, values.toString()));
    about.values().removeIf(String::isBlank);
    return about;
  }
}

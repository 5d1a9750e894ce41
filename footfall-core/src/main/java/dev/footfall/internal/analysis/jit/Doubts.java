package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.perfdata.Chunk;
import dev.footfall.internal.perfdata.Damage;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.tables.RangeIndex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts the samples that are in {@link Doubt}, at a cost that does not grow with the dumps. */
final class Doubts {
  private static final class Tally {
    final Doubt doubt;
    long samples;
    long lastSample = -1;

    Tally(Doubt doubt) {
      this.doubt = doubt;
    }
  }

  private final Map<String, Tally> byDump = new LinkedHashMap<>();
  private final RangeIndex.Builder reusedInAny = new RangeIndex.Builder();

  void add(FoundDump found, List<CodeEvent> events) {
    Doubt doubt = Doubt.of(found, events, reusedInAny);
    if (doubt != null) {
      byDump.putIfAbsent(found.dump().name(), new Tally(doubt));
    }
  }

  void report(
      PerfData recording,
      CodeImage image,
      Supplier<SampleFrames> newFrames,
      Diagnostics diagnostics) {
    if (byDump.isEmpty()) {
      return;
    }
    RangeIndex reused = reusedInAny.build();
    Sample sample = recording.newSample();
    SampleFrames frames = newFrames.get();
    Damage reportedElsewhere = new Damage();
    for (Chunk chunk : recording.chunks()) {
      recording.forEachSample(
          chunk,
          reportedElsewhere,
          record -> count(image, reused, frames, sample, recording.momentOf(sample.read(record))));
    }
    for (Tally tally : byDump.values()) {
      FoundDump found = tally.doubt.found();
      if (tally.samples > 0) {
        diagnostics.warn(
            (found.dump().name() + ": " + Text.count(tally.samples, "sample"))
                + (" (" + Text.percent(tally.samples, recording.census().samples()))
                + ") in doubt, at addresses that several functions had: "
                + DumpTiming.whyUnsure(found.dump(), found.timing()));
      }
    }
  }

  private void count(
      CodeImage image, RangeIndex reused, SampleFrames frames, Sample sample, long time) {
    frames.read(sample);
    for (int level = 0; level < frames.depth(); level++) {
      long address = frames.address(level);
      if (reused.find(address) == RangeIndex.NONE) {
        continue;
      }
      Mapping mapping = image.resolve(sample.pid(), time, address).mapping();
      Tally tally = mapping == null ? null : byDump.get(mapping.object().path());
      if (tally != null
          && tally.lastSample != sample.position()
          && tally.doubt.covers(image, sample.pid(), time, address)) {
        tally.lastSample = sample.position();
        tally.samples++;
      }
    }
  }
}

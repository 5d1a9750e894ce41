package dev.footfall.internal.capture.storage;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.RecordType;
import java.util.List;

/** The times of a file's first and last sample, by which readers place it without reading it. */
final class SampleSpan {
  private final LiveRecords reader;
  private long first = Long.MAX_VALUE;
  private long last;

  SampleSpan(List<DeclaredEvent> events) {
    reader = new LiveRecords(events);
  }

  void follow(byte[] records) {
    Bytes bytes = Bytes.of("records", records);
    for (long at = 0; at < records.length; at += LiveRecords.sizeAt(bytes, at)) {
      if (bytes.i32(at) == RecordType.SAMPLE) {
        long time = reader.moveTo(bytes, at).time();
        first = Math.min(first, time);
        last = Math.max(last, time);
      }
    }
  }

  /** Adds the span to a file's features, and begins an empty one. */
  void moveTo(FeatureSections features) {
    features.timeSpan(new Features.TimeSpan(Math.min(first, last), last));
    first = Long.MAX_VALUE;
    last = 0;
  }
}

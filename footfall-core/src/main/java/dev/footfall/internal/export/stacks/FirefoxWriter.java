package dev.footfall.internal.export.stacks;

import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeLog;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;

/** Writes the Firefox Profiler's processed format, which needs no symbol server. */
public final class FirefoxWriter {
  /** The profiler upgrades older versions, and this one has been stable for years. */
  private static final int PROCESSED_VERSION = 49;

  private static final int GECKO_VERSION = 24;
  private static final double NANOS_PER_MILLISECOND = 1e6;

  /** Names and colours, in the order of {@link FirefoxThread}'s categories. */
  private static final List<List<String>> CATEGORIES =
      List.of(
          List.of("Other", "grey"),
          List.of("Native", "yellow"),
          List.of("Kernel", "orange"),
          List.of("JIT", "green"),
          List.of("Interpreted", "purple"));

  /** One thread's entries, in order of time. */
  private static final class Track {
    final TimeLog entries = new TimeLog();
    int size;
    long firstTime;

    /** The number of its last label. A thread that changed its name stays one. */
    int thread;
  }

  private final StackProfile profile;
  private final double interval;

  private FirefoxWriter(StackProfile profile) {
    this.profile = profile;
    boolean isTime = profile.metric().unit().equals(Metric.NANOSECONDS);
    interval =
        isTime
            ? profile.totalWeight() / NANOS_PER_MILLISECOND / Math.max(1, profile.totalSamples())
            : 1;
  }

  public static void write(StackReport report, OutputStream out) throws IOException {
    Json.embedded(out, json -> new FirefoxWriter(report.profile()).write(report.title(), json));
  }

  /** By process and thread. */
  private Collection<Track> tracks() {
    Map<Long, Track> tracks = new TreeMap<>();
    Track[] byLabel = new Track[profile.threads().size()];
    Arrays.setAll(
        byLabel,
        thread ->
            tracks.computeIfAbsent(
                (long) profile.threads().get(thread).pid() << 32
                    | Integer.toUnsignedLong(idOf(thread)),
                _ -> new Track()));
    TimeLog.Visitor sorter =
        (time, stack, samples, weight) -> {
          Track track = byLabel[profile.thread(stack)];
          track.firstTime = track.size++ == 0 ? time : track.firstTime;
          track.thread = profile.thread(stack);
          track.entries.add(time, stack, samples, weight);
        };
    profile.times().forEachInOrder(sorter);
    if (tracks.values().stream().allMatch(track -> track.size == 0)) {
      visitOneAfterAnother(sorter);
    }
    tracks.values().removeIf(track -> track.size == 0);
    return tracks.values();
  }

  /** For an input with no times. */
  private void visitOneAfterAnother(TimeLog.Visitor visitor) {
    long samples = 0;
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      visitor.visit(
          Math.round(samples * interval * NANOS_PER_MILLISECOND),
          stack,
          profile.samples(stack),
          profile.weight(stack));
      samples += profile.samples(stack);
    }
  }

  private void write(String title, JsonGenerator json) {
    writeMeta(title, json.writeStartObject());
    for (String unused : List.of("libs", "pages", "counters", "profilerOverhead")) {
      json.writeArrayPropertyStart(unused).writeEndArray();
    }
    json.writeArrayPropertyStart("threads");
    tracks().forEach(track -> writeThread(track, json));
    json.writeEndArray().writeEndObject();
  }

  /** Inputs with no thread ids have only the names. */
  private int idOf(int thread) {
    int tid = profile.threads().get(thread).tid();
    return tid >= 0 ? tid : thread;
  }

  private void writeMeta(String title, JsonGenerator json) {
    json.writeObjectPropertyStart("meta")
        .writeNumberProperty("version", GECKO_VERSION)
        .writeNumberProperty("preprocessedProfileVersion", PROCESSED_VERSION)
        .writeStringProperty("product", title + " (" + profile.metric().event() + ")")
        .writeStringProperty("importedFrom", "footfall")
        .writeNumberProperty("interval", interval)
        .writeNumberProperty("startTime", 0)
        .writeNumberProperty("processType", 0)
        .writeNumberProperty("stackwalk", 1);
    for (String flag :
        List.of("symbolicated", "usesOnlyOneStackType", "sourceCodeIsNotOnSearchfox")) {
      json.writeBooleanProperty(flag, true);
    }
    json.writeArrayPropertyStart("markerSchema")
        .writeEndArray()
        .writeArrayPropertyStart("categories");
    for (List<String> category : CATEGORIES) {
      json.writeStartObject()
          .writeStringProperty("name", category.get(0))
          .writeStringProperty("color", category.get(1));
      json.writeArrayPropertyStart("subcategories")
          .writeString("Other")
          .writeEndArray()
          .writeEndObject();
    }
    json.writeEndArray().writeEndObject();
  }

  private void writeThread(Track track, JsonGenerator json) {
    ThreadLabel thread = profile.threads().get(track.thread);
    json.writeStartObject()
        .writeStringProperty("name", thread.name())
        .writeStringProperty("processName", thread.command())
        .writeStringProperty("processType", "default")
        .writeStringProperty("pid", Integer.toString(thread.pid()))
        .writeNumberProperty("tid", idOf(track.thread))
        .writeBooleanProperty("isMainThread", thread.pid() == thread.tid())
        .writeNumberProperty("processStartupTime", 0)
        .writeNullProperty("processShutdownTime")
        .writeNumberProperty("registerTime", track.firstTime / NANOS_PER_MILLISECOND)
        .writeNullProperty("unregisterTime");
    json.writeArrayPropertyStart("pausedRanges").writeEndArray();
    FirefoxThread tables = new FirefoxThread(profile);
    boolean isBytes = profile.metric().unit().equals(Metric.BYTES);
    TimeLog entries = track.entries;
    new FirefoxThread.Table(json, "samples", track.size)
        .column(
            "stack",
            () -> entries.forEach((_, stack, _, _) -> json.writeNumber(tables.nodeOf(stack))))
        .column(
            "weight",
            () ->
                entries.forEach(
                    (_, _, samples, weight) -> json.writeNumber(isBytes ? weight : samples)))
        .column(
            "time",
            () ->
                entries.forEach((time, _, _, _) -> json.writeNumber(time / NANOS_PER_MILLISECOND)));
    json.writeStringProperty("weightType", isBytes ? "bytes" : "samples").writeEndObject();
    tables.write(json);
    json.writeEndObject();
  }
}

package dev.footfall.internal.export.stacks;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.SampleTimes;
import dev.footfall.internal.model.stacks.StackProfile;
import java.io.IOException;
import java.io.OutputStream;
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

  private final StackProfile profile;
  private final SampleTimes times;
  private final double interval;

  private FirefoxWriter(StackProfile profile) {
    this.profile = profile;
    boolean isTime = profile.metric().unit().equals(Metric.NANOSECONDS);
    interval =
        isTime
            ? profile.totalWeight() / NANOS_PER_MILLISECOND / Math.max(1, profile.totalSamples())
            : 1;
    SampleTimes known = profile.times().sorted();
    times = known.size() > 0 ? known : oneAfterAnother();
  }

  public static void write(StackReport report, OutputStream out) throws IOException {
    Json.embedded(out, json -> new FirefoxWriter(report.profile()).write(report.title(), json));
  }

  /** For an input with no times. */
  private SampleTimes oneAfterAnother() {
    SampleTimes sequence = new SampleTimes();
    long samples = 0;
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      sequence.add(
          Math.round(samples * interval * NANOS_PER_MILLISECOND),
          stack,
          profile.samples(stack),
          profile.weight(stack));
      samples += profile.samples(stack);
    }
    return sequence;
  }

  private void write(String title, JsonGenerator json) {
    writeMeta(title, json.writeStartObject());
    for (String unused : List.of("libs", "pages", "counters", "profilerOverhead")) {
      json.writeArrayPropertyStart(unused).writeEndArray();
    }
    json.writeArrayPropertyStart("threads");
    Map<Long, IntArrayList> entriesByThread = new TreeMap<>();
    for (int entry = 0; entry < times.size(); entry++) {
      ThreadLabel thread = threadOf(entry);
      entriesByThread
          .computeIfAbsent(
              (long) thread.pid() << 32 | Integer.toUnsignedLong(keyOf(thread, entry)),
              _ -> new IntArrayList())
          .add(entry);
    }
    entriesByThread.values().forEach(entries -> writeThread(entries, json));
    json.writeEndArray().writeEndObject();
  }

  /** A thread that changed its name stays one. Inputs with no thread ids have only the names. */
  private int keyOf(ThreadLabel thread, int entry) {
    return thread.tid() >= 0 ? thread.tid() : profile.thread(times.stack(entry));
  }

  private ThreadLabel threadOf(int entry) {
    return profile.threads().get(profile.thread(times.stack(entry)));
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

  private void writeThread(IntArrayList entries, JsonGenerator json) {
    int last = entries.get(entries.size() - 1);
    ThreadLabel thread = threadOf(last);
    json.writeStartObject()
        .writeStringProperty("name", thread.name())
        .writeStringProperty("processName", thread.command())
        .writeStringProperty("processType", "default")
        .writeStringProperty("pid", Integer.toString(thread.pid()))
        .writeNumberProperty("tid", keyOf(thread, last))
        .writeBooleanProperty("isMainThread", thread.pid() == thread.tid())
        .writeNumberProperty("processStartupTime", 0)
        .writeNullProperty("processShutdownTime")
        .writeNumberProperty("registerTime", times.time(entries.get(0)) / NANOS_PER_MILLISECOND)
        .writeNullProperty("unregisterTime");
    json.writeArrayPropertyStart("pausedRanges").writeEndArray();
    FirefoxThread tables = new FirefoxThread(profile);
    boolean isBytes = profile.metric().unit().equals(Metric.BYTES);
    new FirefoxThread.Table(json, "samples", entries.size())
        .numbers("stack", row -> tables.nodeOf(times.stack(entries.get(row))))
        .numbers(
            "weight",
            row -> isBytes ? times.weight(entries.get(row)) : times.samples(entries.get(row)))
        .column(
            "time", row -> json.writeNumber(times.time(entries.get(row)) / NANOS_PER_MILLISECOND));
    json.writeStringProperty("weightType", isBytes ? "bytes" : "samples").writeEndObject();
    tables.write(json);
    json.writeEndObject();
  }
}

package dev.footfall.internal.export.trace;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.trace.TraceSummary;
import dev.footfall.internal.model.trace.TraceSummary.ThreadShare;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** Writes the summary of a processor trace. */
public final class TraceSummaryWriter {
  private TraceSummaryWriter() {}

  public static void text(TraceSummary summary, OutputStream out) throws IOException {
    TextTable facts =
        new TextTable(0)
            .row("trace", summary.name())
            .row(
                "size",
                Text.count(summary.bytes(), "byte")
                    + " in "
                    + Text.count(summary.streams(), "stream"))
            .row("duration", Text.grouped(summary.duration()) + " " + summary.timeUnit())
            .row("instructions", Text.grouped(summary.instructions()))
            .row("branches", Text.grouped(summary.branches()))
            .row("calls", Text.grouped(summary.calls()))
            .row("errors", Text.grouped(summary.errors()));
    for (Map.Entry<String, Long> gaps : summary.gaps().entrySet()) {
      if (gaps.getValue() > 0) {
        facts.row("  " + gaps.getKey(), Text.grouped(gaps.getValue()));
      }
    }
    facts.writeTo(out);

    TextTable threads = new TextTable(3).row("instructions", "pid", "tid", "command");
    for (ThreadShare share : summary.threads()) {
      threads.row(
          Text.grouped(share.instructions()),
          Integer.toString(share.thread().pid()),
          Integer.toString(share.thread().tid()),
          share.thread().command());
    }
    out.write('\n');
    threads.writeTo(out);

    TextTable events = new TextTable(1).row("events", "type");
    summary.events().forEach((type, count) -> events.row(Text.grouped(count), type));
    out.write('\n');
    events.writeTo(out);
  }

  public static void json(TraceSummary summary, OutputStream out) throws IOException {
    Json.document(out, json -> writeObject(summary, json));
  }

  private static void writeObject(TraceSummary summary, JsonGenerator json) {
    json.writeStartObject()
        .writeStringProperty("trace", summary.name())
        .writeNumberProperty("bytes", summary.bytes())
        .writeNumberProperty("streams", summary.streams())
        .writeNumberProperty("duration", summary.duration())
        .writeStringProperty("time_unit", summary.timeUnit())
        .writeNumberProperty("instructions", summary.instructions())
        .writeNumberProperty("branches", summary.branches())
        .writeNumberProperty("calls", summary.calls())
        .writeNumberProperty("errors", summary.errors());
    writeCounts(json, "gaps", summary.gaps());
    writeCounts(json, "events", summary.events());
    json.writeArrayPropertyStart("threads");
    for (ThreadShare share : summary.threads()) {
      json.writeStartObject()
          .writeNumberProperty("pid", share.thread().pid())
          .writeNumberProperty("tid", share.thread().tid())
          .writeStringProperty("command", share.thread().command())
          .writeNumberProperty("instructions", share.instructions())
          .writeEndObject();
    }
    json.writeEndArray().writeEndObject();
  }

  private static void writeCounts(JsonGenerator json, String name, Map<String, Long> counts) {
    json.writeObjectPropertyStart(name);
    counts.forEach((key, count) -> json.writeNumberProperty(key.replace(' ', '_'), count));
    json.writeEndObject();
  }
}

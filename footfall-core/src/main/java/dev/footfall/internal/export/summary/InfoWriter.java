package dev.footfall.internal.export.summary;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.RecordingSummary;
import dev.footfall.internal.model.RecordingSummary.CommandSamples;
import dev.footfall.internal.model.RecordingSummary.EventSummary;
import dev.footfall.internal.model.RecordingSummary.FileSamples;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;

/** Writes the description of a recording. */
public final class InfoWriter {
  private static final int MAX_TEXT_ROWS = 10;

  private InfoWriter() {}

  public static void text(RecordingSummary summary, OutputStream out) throws IOException {
    TextTable facts = new TextTable(0).row("recording", summary.name());
    summary.about().forEach(facts::row);
    facts
        .row("duration", Text.seconds(summary.durationNanos()))
        .row("samples", Text.grouped(summary.samples()))
        .row("lost", Text.grouped(summary.lost()))
        .writeTo(out);
    section(
        out,
        List.of("samples", "event", "rate", "group", "fields"),
        summary.events(),
        Integer.MAX_VALUE,
        InfoWriter::cells);
    section(
        out,
        List.of("samples", "command"),
        summary.commands(),
        MAX_TEXT_ROWS,
        command -> List.of(Text.grouped(command.samples()), command.name()));
    section(
        out,
        List.of("samples", "file", "build id"),
        summary.files(),
        MAX_TEXT_ROWS,
        entry ->
            List.of(
                Text.grouped(entry.samples()),
                entry.file().path(),
                Objects.requireNonNullElse(entry.file().buildId(), "")));
    section(
        out,
        List.of("records", "type"),
        List.copyOf(summary.records().entrySet()),
        Integer.MAX_VALUE,
        kind -> List.of(Text.grouped(kind.getValue()), kind.getKey()));
  }

  public static void json(RecordingSummary summary, OutputStream out) throws IOException {
    Json.document(out, json -> writeObject(summary, json));
  }

  private static List<String> cells(EventSummary event) {
    return List.of(
        Text.grouped(event.samples()),
        event.name(),
        event.rate(),
        Objects.requireNonNullElse(event.group(), "-"),
        String.join(",", event.fields()));
  }

  private static <T> void section(
      OutputStream out,
      List<String> header,
      List<T> items,
      int maxRows,
      Function<T, List<String>> cells)
      throws IOException {
    TextTable table = new TextTable(1).row(header);
    items.stream().limit(maxRows).map(cells).forEach(table::row);
    if (items.size() > maxRows) {
      table.row("", "and " + (items.size() - maxRows) + " more, which --json lists");
    }
    out.write('\n');
    table.writeTo(out);
  }

  private static void writeObject(RecordingSummary summary, JsonGenerator json) {
    json.writeStartObject().writeStringProperty("recording", summary.name());
    summary.about().forEach(json::writeStringProperty);
    json.writeNumberProperty("duration_ns", summary.durationNanos())
        .writeNumberProperty("samples", summary.samples())
        .writeNumberProperty("lost", summary.lost());
    writeObjects(json, "events", summary.events(), InfoWriter::writeEvent);
    writeObjects(json, "commands", summary.commands(), InfoWriter::writeCommand);
    writeObjects(json, "files", summary.files(), InfoWriter::writeFile);
    json.writeObjectPropertyStart("records");
    summary.records().forEach(json::writeNumberProperty);
    json.writeEndObject().writeNumberProperty("unknown_records", summary.unknownRecords());
    json.writeArrayPropertyStart("unknown_features");
    summary.unknownFeatures().forEach(json::writeNumber);
    json.writeEndArray().writeEndObject();
  }

  private static <T> void writeObjects(
      JsonGenerator json, String name, List<T> items, BiConsumer<JsonGenerator, T> properties) {
    json.writeArrayPropertyStart(name);
    for (T item : items) {
      properties.accept(json.writeStartObject(), item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeEvent(JsonGenerator json, EventSummary event) {
    json.writeStringProperty("name", event.name())
        .writeNumberProperty("samples", event.samples())
        .writeStringProperty("rate", event.rate())
        .writeStringProperty("group", event.group())
        .writeArrayPropertyStart("fields");
    event.fields().forEach(json::writeString);
    json.writeEndArray();
  }

  private static void writeCommand(JsonGenerator json, CommandSamples command) {
    json.writeStringProperty("name", command.name())
        .writeNumberProperty("samples", command.samples());
  }

  private static void writeFile(JsonGenerator json, FileSamples entry) {
    json.writeStringProperty("path", entry.file().path())
        .writeStringProperty("build_id", entry.file().buildId())
        .writeNumberProperty("samples", entry.samples());
  }
}

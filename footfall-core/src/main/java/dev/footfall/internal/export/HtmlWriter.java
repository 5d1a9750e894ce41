package dev.footfall.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.model.CallTree;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.Frame;
import dev.footfall.internal.model.StackReport;
import dev.footfall.internal.model.ThreadLabel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import tools.jackson.core.JsonGenerator;

/** Writes one offline page with a flame graph. Names reach the page only as JSON. */
final class HtmlWriter {
  private record Label(String name, String kind, String file) {}

  private record Labels(boolean lines) implements CallTree.Labeller<Label> {
    @Override
    public Label ofThread(ThreadLabel thread) {
      return new Label(thread.command(), "thread", "");
    }

    @Override
    public Label ofFrame(CodeFile file, Frame frame) {
      String position = lines ? frame.shortPosition() : null;
      String kind = frame.inlined() ? "inlined" : file.kind().name().toLowerCase(Locale.ROOT);
      return new Label(
          position == null ? frame.function() : frame.function() + " (" + position + ")",
          frame.symbol() == null ? "unnamed" : kind,
          file.shortName());
    }
  }

  private HtmlWriter() {}

  static void write(StackReport report, boolean lines, OutputStream out) throws IOException {
    String page =
        resource("page.html")
            .replace("/*STYLE*/", resource("style.css"))
            .replace("/*SCRIPT*/", resource("flame.js"));
    String[] aroundData = page.split("/\\*DATA\\*/", -1);
    out.write(aroundData[0].getBytes(UTF_8));
    Json.embedded(out, json -> writeData(report, lines, json));
    out.write(aroundData[1].getBytes(UTF_8));
  }

  private static void writeData(StackReport report, boolean lines, JsonGenerator json) {
    CallTree<Label> tree = new CallTree<>(report.profile(), new Labels(lines));
    json.writeStartObject()
        .writeStringProperty("title", report.title())
        .writeStringProperty("event", report.profile().metric().event())
        .writeStringProperty("unit", report.profile().metric().unit())
        .writeNumberProperty("samples", report.profile().totalSamples())
        .writeArrayPropertyStart("remarks");
    report.remarks().forEach(json::writeString);
    json.writeEndArray().writeArrayPropertyStart("labels");
    for (Label label : tree.labels()) {
      json.writeArray(new String[] {label.name(), label.kind(), label.file()}, 0, 3);
    }
    json.writeEndArray().writeArrayPropertyStart("nodes");
    tree.walk(
        Comparator.comparing(Label::name).thenComparing(Label::kind).thenComparing(Label::file),
        false,
        (node, depth) -> {
          json.writeNumber(depth).writeNumber(tree.label(node)).writeNumber(tree.self(node));
          return true;
        });
    json.writeEndArray().writeEndObject();
  }

  private static String resource(String name) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(HtmlWriter.class.getResourceAsStream("viewer/" + name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

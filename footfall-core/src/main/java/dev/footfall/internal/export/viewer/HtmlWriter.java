package dev.footfall.internal.export.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.parallel.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;

/**
 * Writes the viewer: one offline page with its script and data. Names reach it only as JSON, whose
 * shape is declared in {@code viewer/payload.js}.
 */
public final class HtmlWriter {
  /** The script's modules, each after those that it imports. */
  private static final List<String> MODULES =
      List.of(
          "dom",
          "format",
          "payload",
          "state",
          "selection",
          "reshape",
          "branches",
          "functions",
          "colours",
          "comparison",
          "tooltip",
          "flame",
          "table",
          "code",
          "listing",
          "notices",
          "details",
          "timeline",
          "main");

  private HtmlWriter() {}

  public static void write(StackReport report, boolean lines, boolean idle, OutputStream out)
      throws IOException {
    ViewerSites sites = new ViewerSites(report.listings());
    long lastTime = ViewerCells.lastTimeOf(report.profiles());
    Lazy<ViewerListings> listings = new Lazy<>(() -> new ViewerListings(report.listings(), sites));
    if (!report.listings().isEmpty()) {
      Parallel.inBackground(listings::get);
    }
    writePage(
        out,
        json -> {
          writeHeading(json, report.title(), report.remarks()).writeArrayPropertyStart("profiles");
          for (StackProfile profile : views(report, idle)) {
            new ViewerProfile(profile, lines, List.of()).write(json, sites, lastTime);
          }
          json.writeEndArray();
          listings.get().write(json);
          json.writeEndObject();
        });
  }

  public static void write(Comparison comparison, List<String> summary, OutputStream out)
      throws IOException {
    writePage(
        out,
        json -> {
          String title = comparison.before().name() + " \u2192 " + comparison.after().name();
          writeHeading(json, title, comparison.remarks()).writeArrayPropertyStart("profiles");
          ViewerSites sites = new ViewerSites(List.of());
          long lastTime = ViewerCells.lastTimeOf(List.of(comparison.profile()));
          new ViewerProfile(comparison.profile(), false, comparison.baseline())
              .write(json, sites, lastTime);
          json.writeEndArray();
          new ViewerListings(List.of(), sites).write(json);
          ViewerComparison.write(comparison, summary, json);
          json.writeEndObject();
        });
  }

  /** An event in which threads were idle is offered both without that time and whole. */
  private static List<StackProfile> views(StackReport report, boolean idleFirst) {
    List<StackProfile> views = new ArrayList<>();
    for (StackProfile profile : report.profiles()) {
      StackProfile working = report.working(profile);
      views.add(profile);
      if (!working.equals(profile) && working.stackCount() > 0) {
        Metric metric = profile.metric();
        StackProfile view =
            working.withMetric(new Metric(metric.event() + " without idle", metric.unit()));
        views.add(views.size() - (idleFirst ? 0 : 1), view);
      }
    }
    return views;
  }

  private static JsonGenerator writeHeading(
      JsonGenerator json, String title, List<String> remarks) {
    return Json.strings(
        json.writeStartObject().writeStringProperty("title", title), "remarks", remarks);
  }

  private static void writePage(OutputStream out, Consumer<JsonGenerator> payload)
      throws IOException {
    String page =
        resource("page.html")
            .replace("/*STYLE*/", resource("style.css"))
            .replace("/*SCRIPT*/", script());
    String[] aroundData = page.split("/\\*DATA\\*/", -1);
    out.write(aroundData[0].getBytes(UTF_8));
    Json.embedded(out, payload);
    out.write(aroundData[1].getBytes(UTF_8));
  }

  /** A page cannot import from itself, so the modules are joined, and share one scope. */
  private static String script() throws IOException {
    StringBuilder script = new StringBuilder();
    for (String module : MODULES) {
      script.append(resource(module + ".js").replaceAll("(?m)^import .*;\\R|^export ", ""));
    }
    return script.toString();
  }

  private static String resource(String name) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(HtmlWriter.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}

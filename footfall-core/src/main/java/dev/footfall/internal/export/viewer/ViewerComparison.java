package dev.footfall.internal.export.viewer;

import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.report.Comparison;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** Packs a comparison's verdicts for {@code viewer/comparison.js}. */
final class ViewerComparison {
  private ViewerComparison() {}

  static void write(Comparison comparison, List<String> summary, JsonGenerator json) {
    Json.strings(json.writeObjectPropertyStart("comparison"), "summary", summary)
        .writeNumberProperty("growth", comparison.verdict().growth())
        .writeBooleanProperty("isJudged", comparison.verdict().obstacle() == null)
        .writeArrayPropertyStart("changes");
    for (Comparison.Change change : comparison.changes()) {
      if (change.isReal()) {
        json.writeStartObject()
            .writeStringProperty("name", change.function())
            .writeStringProperty("verdict", change.verdict())
            .writeNumberProperty("change", change.judged().change())
            .writeEndObject();
      }
    }
    json.writeEndArray().writeEndObject();
  }
}

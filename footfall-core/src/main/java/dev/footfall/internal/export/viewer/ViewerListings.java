package dev.footfall.internal.export.viewer;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.code.ListingLayout;
import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.tables.RadixOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JsonGenerator;

/**
 * Writes the annotated code of hot functions for the viewer. Long functions lose their cold parts.
 */
final class ViewerListings {
  private static final int MAX_ROWS = 600;
  private static final int CONTEXT_ROWS = 5;
  private static final int MAX_SOURCE_LINES = 60;

  private ViewerListings() {}

  static void write(List<Listing> listings, JsonGenerator json) {
    json.writeBooleanProperty(
        "hasSource", listings.stream().anyMatch(listing -> !listing.source().isEmpty()));
    json.writeArrayPropertyStart("listings");
    listings.forEach(listing -> write(listing, json));
    json.writeEndArray();
  }

  private static void write(Listing listing, JsonGenerator json) {
    Heat heat = listing.heat();
    json.writeStartObject()
        .writeStringProperty("name", listing.function().name())
        .writeNumberProperty("weight", heat == null ? 0 : heat.weight());
    Json.strings(json, "summary", ListingLayout.summary(listing));
    Json.strings(json, "functions", functionsIn(listing)).writeArrayPropertyStart("lines");
    listing.lineWeights().entrySet().stream()
        .limit(MAX_SOURCE_LINES)
        .forEach(line ->
            json.writeStartArray()
                .writeNumber(line.getValue())
                .writeString(line.getKey().shortName())
                .writeString(listing.source().getOrDefault(line.getKey(), ""))
                .writeEndArray());
    json.writeEndArray().writeArrayPropertyStart("rows");
    writeRows(new ListingLayout(listing), json);
    json.writeEndArray().writeEndObject();
  }

  /** The function, and those inlined in it that have samples. */
  private static Set<String> functionsIn(Listing listing) {
    Set<String> names = new TreeSet<>(Set.of(listing.function().name()));
    Heat heat = listing.heat();
    for (Listing.ListedBlock block : listing.blocks()) {
      for (Listing.Instruction instruction : block.instructions()) {
        if (heat != null && heat.weightAt(instruction.address()) > 0) {
          instruction.frames().forEach(frame -> names.add(frame.function()));
        }
      }
    }
    return names;
  }

  private static void writeRows(ListingLayout layout, JsonGenerator json) {
    List<Row> rows = layout.rows;
    BitSet kept = keptRows(rows);
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (kept.get(i)) {
        boolean isInstruction = row.kind() == Kind.INSTRUCTION;
        // Arrows that end in a part that was left out would only mislead.
        String margin = rows.size() <= MAX_ROWS ? layout.margins.get(i) : "";
        json.writeStartArray().writeString(row.kind().name().toLowerCase(Locale.ROOT));
        json.writeNumber(isInstruction ? row.weight() : 0)
            .writeString(isInstruction ? Long.toHexString(row.address()) : "");
        json.writeString(margin).writeString(row.text()).writeString(row.remark()).writeEndArray();
      } else {
        int next = kept.nextSetBit(i) < 0 ? rows.size() : kept.nextSetBit(i);
        json.writeStartArray()
            .writeString("gap")
            .writeNumber(0)
            .writeString("")
            .writeString("")
            .writeString("");
        json.writeString(Text.count(next - i, "colder row") + " left out").writeEndArray();
        i = next - 1;
      }
    }
  }

  /** The hottest instructions with the rows around them, until the budget is used. */
  private static BitSet keptRows(List<Row> rows) {
    BitSet kept = new BitSet();
    if (rows.size() <= MAX_ROWS) {
      kept.set(0, rows.size());
      return kept;
    }
    long[] coldness = new long[rows.size()];
    for (int i = 0; i < coldness.length; i++) {
      Row row = rows.get(i);
      coldness[i] = Long.MAX_VALUE - (row.kind() == Kind.INSTRUCTION ? row.weight() : 0);
    }
    for (int i : RadixOrder.of(coldness, coldness.length)) {
      if (coldness[i] == Long.MAX_VALUE || kept.cardinality() >= MAX_ROWS) {
        break;
      }
      kept.set(Math.max(0, i - CONTEXT_ROWS), Math.min(rows.size(), i + CONTEXT_ROWS));
    }
    return kept;
  }
}

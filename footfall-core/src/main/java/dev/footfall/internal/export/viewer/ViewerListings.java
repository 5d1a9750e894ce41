package dev.footfall.internal.export.viewer;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.code.ListingLayout;
import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.tables.RadixOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

  /** A listing, and what takes time to work out for it. */
  private record LaidOut(
      Listing listing,
      ListingLayout layout,
      BitSet kept,
      List<String> margins,
      Set<String> functions,
      Map<ListedLine, Long> lines) {}

  private final List<LaidOut> all = new ArrayList<>();

  ViewerListings(List<Listing> listings) {
    for (Listing listing : listings) {
      ListingLayout layout = new ListingLayout(listing);
      // Arrows that end in a part that was left out would only mislead.
      List<String> margins =
          layout.rows.size() <= MAX_ROWS
              ? layout.margins()
              : Collections.nCopies(layout.rows.size(), "");
      all.add(
          new LaidOut(
              listing,
              layout,
              keptRows(layout.rows),
              margins,
              functionsIn(listing),
              listing.lineWeights()));
    }
  }

  void write(JsonGenerator json) {
    json.writeBooleanProperty(
        "hasSource", all.stream().anyMatch(each -> !each.listing.source().isEmpty()));
    json.writeArrayPropertyStart("listings");
    all.forEach(each -> write(each, json));
    json.writeEndArray();
  }

  private static void write(LaidOut laidOut, JsonGenerator json) {
    Listing listing = laidOut.listing;
    Heat heat = listing.heat();
    json.writeStartObject()
        .writeStringProperty("name", listing.function().name())
        .writeNumberProperty("weight", heat == null ? 0 : heat.weight());
    Json.strings(json, "summary", ListingLayout.summary(listing));
    Json.strings(json, "functions", laidOut.functions).writeArrayPropertyStart("lines");
    laidOut.lines.entrySet().stream()
        .limit(MAX_SOURCE_LINES)
        .forEach(line ->
            json.writeStartArray()
                .writeNumber(line.getValue())
                .writeString(line.getKey().shortName())
                .writeString(listing.source().getOrDefault(line.getKey(), ""))
                .writeEndArray());
    json.writeEndArray().writeArrayPropertyStart("rows");
    writeRows(laidOut, json);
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

  private static void writeRows(LaidOut laidOut, JsonGenerator json) {
    List<Row> rows = laidOut.layout.rows;
    BitSet kept = laidOut.kept;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (kept.get(i)) {
        boolean isInstruction = row.kind() == Kind.INSTRUCTION;
        String margin = laidOut.margins.get(i);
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

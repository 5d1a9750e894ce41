package dev.footfall.internal.export.viewer;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.code.ListingLayout;
import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.export.encoding.Json;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.report.HotFunction;
import dev.footfall.internal.tables.Interner;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** Writes the code of hot functions for the viewer. Long functions lose their cold parts. */
final class ViewerListings {
  private static final int MAX_ROWS = 600;
  private static final int CONTEXT_ROWS = 5;
  private static final int NONE = -1;

  /** A listing, and what takes time to work out for it. */
  private record LaidOut(Listing listing, List<Row> rows, BitSet kept, List<String> margins) {}

  private final List<LaidOut> all = new ArrayList<>();
  private final ViewerSites sites;

  ViewerListings(List<HotFunction> functions, ViewerSites sites) {
    this.sites = sites;
    for (HotFunction function : functions) {
      ListingLayout layout = ListingLayout.withoutShares(function.listing());
      // Arrows that end in a part that was left out would only mislead.
      List<String> margins =
          layout.rows.size() <= MAX_ROWS ? layout.margins() : layout.directions();
      BitSet kept = keptRows(layout.rows, function.shares());
      all.add(new LaidOut(function.listing(), layout.rows, kept, margins));
    }
  }

  void write(JsonGenerator json) {
    json.writeBooleanProperty(
        "hasSource", all.stream().anyMatch(each -> !each.listing.source().isEmpty()));
    json.writeArrayPropertyStart("listings");
    for (int number = 0; number < all.size(); number++) {
      write(number, json);
    }
    json.writeEndArray();
  }

  private void write(int number, JsonGenerator json) {
    Listing listing = all.get(number).listing;
    List<String> summary = new ArrayList<>(ListingLayout.summary(listing.withHeat(null)));
    if (listing.heat() != null && listing.heat().hasBranches()) {
      summary.add("counts of branches are of the whole recording");
    }
    json.writeStartObject().writeStringProperty("name", listing.function().name());
    Json.strings(json, "summary", summary);
    Interner<ListedLine> lines = new Interner<>();
    Interner<List<String>> scopes = new Interner<>();
    writeRows(number, lines, scopes, json);
    json.writeArrayPropertyStart("lines");
    for (ListedLine line : lines.values()) {
      json.writeStartArray().writeString(line.shortName());
      json.writeString(listing.source().getOrDefault(line, "")).writeEndArray();
    }
    json.writeEndArray().writeArrayPropertyStart("scopes");
    for (List<String> scope : scopes.values()) {
      json.writeArray(scope.toArray(new String[0]), 0, scope.size());
    }
    json.writeEndArray().writeEndObject();
  }

  private void writeRows(
      int number, Interner<ListedLine> lines, Interner<List<String>> scopes, JsonGenerator json) {
    LaidOut laidOut = all.get(number);
    json.writeArrayPropertyStart("rows");
    for (int i = 0, next; i < laidOut.rows.size(); i = next) {
      boolean isKept = laidOut.kept.get(i);
      next = isKept ? i + 1 : laidOut.kept.nextSetBit(i);
      next = next < 0 ? laidOut.rows.size() : next;
      Row row =
          isKept
              ? laidOut.rows.get(i)
              : Row.of(Kind.GAP, "", Text.count(next - i, "colder row") + " left out");
      boolean isInstruction = row.kind() == Kind.INSTRUCTION;
      int site = isInstruction ? sites.of(number, row.address()) : 0;
      ListedLine line = site == 0 ? null : ListedLine.of(row.frames());
      List<String> scope = row.frames().stream().map(SourceFrame::function).toList();
      json.writeStartArray()
          .writeString(row.kind().name().toLowerCase(Locale.ROOT))
          .writeNumber(site)
          .writeString(isInstruction ? Long.toHexString(row.address()) : "")
          .writeString(isKept ? laidOut.margins.get(i) : "")
          .writeString(row.text())
          .writeString(row.remark())
          .writeNumber(line == null ? NONE : lines.intern(line))
          .writeNumber(scope.isEmpty() ? NONE : scopes.intern(scope))
          .writeEndArray();
    }
    json.writeEndArray();
  }

  /**
   * Every sampled instruction with its source line, since any selection may need it, and the rows
   * around the hottest until the budget is used.
   */
  private static BitSet keptRows(List<Row> rows, Map<Long, Double> shares) {
    BitSet kept = new BitSet();
    if (rows.size() <= MAX_ROWS) {
      kept.set(0, rows.size());
      return kept;
    }
    List<Integer> sampled = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).kind() == Kind.INSTRUCTION && shares.containsKey(rows.get(i).address())) {
        sampled.add(i);
      }
    }
    sampled.sort(Comparator.comparingDouble(i -> -shares.getOrDefault(rows.get(i).address(), 0.0)));
    for (int i : sampled) {
      if (kept.cardinality() < MAX_ROWS) {
        kept.set(Math.max(0, i - CONTEXT_ROWS), Math.min(rows.size(), i + CONTEXT_ROWS));
      }
      int heading = i;
      while (heading > 0 && rows.get(heading).kind() == Kind.INSTRUCTION) {
        heading--;
      }
      kept.set(heading);
      kept.set(i);
    }
    return kept;
  }
}

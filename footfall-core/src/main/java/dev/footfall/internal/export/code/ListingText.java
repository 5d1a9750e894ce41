package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** Writes listings as text: block labels, jump arrows, source lines and, if recorded, shares. */
public final class ListingText {
  private static final int SHARE_WIDTH = 8;
  private static final int COUNT_WIDTH = 12;
  private static final int BYTES_WIDTH = 21;
  private static final int USUAL_HEADING_LENGTH = 400;
  private static final int USUAL_ROW_LENGTH = 52;

  private final Listing listing;
  private final boolean withBytes;
  private final long weight;
  private final Utf8Lines text = new Utf8Lines();

  private ListingText(Listing listing, boolean withBytes) {
    this.listing = listing;
    this.withBytes = withBytes;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
  }

  public static void write(Listings listings, boolean withBytes, OutputStream out)
      throws IOException {
    listings.writeTo(
        out, new byte[] {'\n'}, (listing, _) -> new ListingText(listing, withBytes).render());
  }

  public static String of(Listing listing, boolean withBytes) {
    return new String(new ListingText(listing, withBytes).render(), UTF_8);
  }

  private byte[] render() {
    ListingLayout layout = ListingLayout.of(listing);
    text.reserve(USUAL_HEADING_LENGTH + layout.rows.size() * USUAL_ROW_LENGTH);
    line(listing.function().signature());
    ListingLayout.summary(listing).forEach(this::line);
    ListingLayout.others(listing).forEach(this::line);
    loops(layout.loops.ranked);
    hotLines();
    line("");
    Heat heat = listing.heat();
    if (heat != null) {
      line(
          right("Share", SHARE_WIDTH)
              + (heat.hasBranches() ? right("Executed", COUNT_WIDTH) : "")
              + "  Instruction");
    }
    long addressBits = 0;
    for (int i = 0; i < layout.rows.size(); i++) {
      addressBits |= layout.rows.get(i).address();
    }
    int digits = Long.toHexString(addressBits).length();
    Arrows.Margin margin = layout.arrows().draw(true);
    for (int i = 0; i < layout.rows.size(); i++) {
      Row row = layout.rows.get(i);
      columns(row, digits);
      margin.addTo(text, i);
      words(row);
    }
    return text.toArray();
  }

  private void loops(List<RankedLoops.Ranked> loops) {
    if (!loops.isEmpty()) {
      line("");
      line(loopShares("Total", "Own") + "  Loop");
    }
    for (RankedLoops.Ranked loop : loops) {
      line(
          loopShares(ListingLayout.share(loop.total, weight), ListingLayout.share(loop.own, weight))
              + ("  " + loop.label + (loop.line == null ? "" : "  " + loop.line.shortName()))
              + ("  " + loop.describe()));
    }
  }

  private String loopShares(String total, String own) {
    return weight == 0 ? "" : right(total, SHARE_WIDTH) + right(own, SHARE_WIDTH);
  }

  private void hotLines() {
    Map<ListedLine, Long> lines = listing.lineWeights();
    if (!lines.isEmpty()) {
      line("");
      line(right("Share", SHARE_WIDTH) + "  Source line");
    }
    lines.forEach((source, share) ->
        line(
            right(ListingLayout.share(share, weight), SHARE_WIDTH)
                + "  "
                + source.shortName()
                + "  "
                + listing.source().getOrDefault(source, "")));
  }

  private void columns(Row row, int digits) {
    Heat heat = listing.heat();
    if (heat != null) {
      figures(row, heat);
    }
    if (row.hasAddress()) {
      text.hex(row.address(), digits);
    }
    text.spaces(row.hasAddress() ? 1 : digits + 1);
    if (withBytes) {
      String bytes = row.bytes();
      text.add(bytes).spaces(Math.max(1, BYTES_WIDTH - bytes.length()));
    }
  }

  private void words(Row row) {
    switch (row.kind()) {
      case PART, LABEL -> text.add(row.text()).add(":");
      case SOURCE -> text.add("  # ").add(row.text());
      case INSTRUCTION -> text.spaces(4).add(row.text());
      case GAP, MORE -> text.spaces(2);
    }
    if (!row.remark().isEmpty()) {
      text.add("  ; ").add(row.remark());
    }
    text.endLine();
  }

  private void figures(Row row, Heat heat) {
    // Only instructions have a figure in this column, so that it adds up.
    String share = row.kind() == Kind.INSTRUCTION ? ListingLayout.share(row.weight(), weight) : "";
    text.add(right(share, SHARE_WIDTH));
    if (heat.hasBranches()) {
      text.add(right(ListingLayout.executions(row, heat), COUNT_WIDTH));
    }
    text.spaces(2);
  }

  private void line(String line) {
    text.add(line).endLine();
  }

  private static String right(String cell, int width) {
    return " ".repeat(Math.max(0, width - cell.length())).concat(cell);
  }
}

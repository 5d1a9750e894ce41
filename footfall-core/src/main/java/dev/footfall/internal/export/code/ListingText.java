package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Writes listings as text: block labels, jump arrows, source lines and, if recorded, shares. */
public final class ListingText {
  private static final int SHARE_WIDTH = 8;
  private static final int COUNT_WIDTH = 12;
  private static final int BYTES_WIDTH = 21;

  private final Listing listing;
  private final boolean withBytes;
  private final long weight;
  private final StringBuilder text = new StringBuilder();

  private ListingText(Listing listing, boolean withBytes) {
    this.listing = listing;
    this.withBytes = withBytes;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
  }

  public static void write(Iterator<Listing> listings, boolean withBytes, OutputStream out)
      throws IOException {
    while (listings.hasNext()) {
      out.write(
          of(listings.next(), withBytes).concat(listings.hasNext() ? "\n" : "").getBytes(UTF_8));
    }
  }

  public static String of(Listing listing, boolean withBytes) {
    return new ListingText(listing, withBytes).render();
  }

  private String render() {
    line(listing.function().signature());
    ListingLayout.summary(listing).forEach(this::line);
    ListingLayout.others(listing).forEach(this::line);
    ListingLayout layout = ListingLayout.of(listing);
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
    int digits = 0;
    for (Row row : layout.rows) {
      digits = Math.max(digits, Long.toHexString(row.address()).length());
    }
    List<String> margins = layout.margins();
    for (int i = 0; i < layout.rows.size(); i++) {
      row(layout.rows.get(i), margins.get(i), digits);
    }
    return text.toString();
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

  private void row(Row row, String margin, int digits) {
    StringBuilder cells = new StringBuilder();
    Heat heat = listing.heat();
    if (heat != null) {
      // Only instructions have a figure in this column, so that it adds up.
      cells.append(
          right(
              row.kind() == Kind.INSTRUCTION ? ListingLayout.share(row.weight(), weight) : "",
              SHARE_WIDTH));
      cells
          .append(heat.hasBranches() ? right(ListingLayout.executions(row, heat), COUNT_WIDTH) : "")
          .append("  ");
    }
    boolean addressed = row.kind() == Kind.INSTRUCTION || row.kind() == Kind.GAP;
    cells.append(right(addressed ? Long.toHexString(row.address()) : "", digits)).append(' ');
    if (withBytes) {
      cells.append(row.bytes()).repeat(' ', Math.max(1, BYTES_WIDTH - row.bytes().length()));
    }
    cells.append(margin).append(margin.isEmpty() ? "" : " ");
    cells.append(
        switch (row.kind()) {
          case PART, LABEL -> row.text() + ":";
          case SOURCE -> "  # " + row.text();
          case INSTRUCTION -> "    " + row.text();
          case GAP, MORE -> "  ";
        });
    line(cells + (row.remark().isEmpty() ? "" : "  ; " + row.remark()));
  }

  private void line(String line) {
    text.append(Text.printable(line).stripTrailing()).append('\n');
  }

  private static String right(String cell, int width) {
    return " ".repeat(Math.max(0, width - cell.length())).concat(cell);
  }
}

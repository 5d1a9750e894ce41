package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.export.code.ListingLayout.Kind;
import dev.footfall.internal.export.code.ListingLayout.Row;
import dev.footfall.internal.export.code.RankedLoops.Ranked;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import dev.footfall.internal.model.code.Listings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes listings as one page that needs no script and no other file. */
public final class ListingHtml {
  private static final Pattern LABEL = Pattern.compile("(?<=^|&lt;| )(loop )?(B\\d+)\\b");

  private final Listing listing;
  private final ListingLayout layout;
  private final String anchorPrefix;
  private final long weight;
  private final Map<String, ListedBlock> blocks = new HashMap<>();

  /** The hottest instruction of each source line. */
  private final Map<ListedLine, Row> peaks = new HashMap<>();

  private final StringBuilder html = new StringBuilder();

  private ListingHtml(Listing listing, String anchorPrefix) {
    this.listing = listing;
    this.anchorPrefix = anchorPrefix;
    layout = ListingLayout.of(listing);
    weight = listing.heat() == null ? 0 : listing.heat().weight();
    listing.blocks().forEach(block -> blocks.put(block.label(), block));
    for (Row row : layout.rows) {
      ListedLine line = ListedLine.of(row.frames());
      if (row.kind() == Kind.INSTRUCTION && line != null) {
        peaks.merge(line, row, (peak, other) -> other.weight() > peak.weight() ? other : peak);
      }
    }
  }

  public static void write(String title, Listings listings, OutputStream out) throws IOException {
    StaticPage.begin(title, out);
    listings.writeTo(
        out,
        new byte[0],
        (listing, number) -> new ListingHtml(listing, "f" + number).render().getBytes(UTF_8));
    StaticPage.end(out);
  }

  private String render() {
    tintChosenLoop();
    html.append("<section>\n");
    element("h1", "", listing.function().signature());
    ListingLayout.summary(listing).forEach(line -> element("p", "", line));
    ListingLayout.others(listing).forEach(line -> element("p", "", line));
    html.append("<div class=\"lead\">\n");
    loops();
    hotLines();
    html.append("</div>\n<div class=\"panes\">\n<div class=\"code\"><table>\n");
    Heat heat = listing.heat();
    if (heat != null) {
      html.append("<tr><th>Share</th>").append(heat.hasBranches() ? "<th>Executed</th>" : "");
      html.append("<th class=\"address\">Address</th><th class=\"arrows\"></th>");
      html.append("<th class=\"text\">Instruction</th></tr>\n");
    }
    List<String> margins = layout.margins();
    for (int i = 0; i < layout.rows.size(); i++) {
      row(layout.rows.get(i), margins.get(i));
    }
    html.append("</table></div>\n").append(ListingSvg.of(listing, anchorPrefix));
    return html.append("</div>\n</section>\n").toString();
  }

  /** Following a link to a loop tints all its blocks. */
  private void tintChosenLoop() {
    Set<String> selectors = new TreeSet<>();
    for (ListedBlock block : listing.blocks()) {
      Ranked loop = layout.loops.around(block.block().address());
      if (loop != null) {
        selectors.add("table:has(#%s:target)>.%1$s".formatted(anchorOf(loop)));
      }
    }
    if (!selectors.isEmpty()) {
      html.append("<style>" + String.join(",", selectors) + "{background:var(--loop)}</style>\n");
    }
  }

  private void loops() {
    if (layout.loops.ranked.isEmpty()) {
      return;
    }
    html.append("<div class=\"loops\"><table>\n<tr>");
    html.append(weight == 0 ? "" : "<th>Total</th><th title=\"Less its inner loops\">Own</th>");
    html.append("<th class=\"text\" colspan=\"3\">Loop</th></tr>\n");
    for (Ranked loop : layout.loops.ranked) {
      html.append("<tr>");
      if (weight != 0) {
        share(loop.total, true);
        share(loop.own, false);
      }
      html.append("<td class=\"text\">").append(linked("loop " + loop.label)).append("</td>");
      element("td", "place", loop.line == null ? "" : loop.line.shortName());
      html.append("<td class=\"text\"><i>").append(linked(loop.describe()));
      html.append("</i></td></tr>\n");
    }
    html.append("</table></div>\n");
  }

  private void hotLines() {
    Map<ListedLine, Long> lines = listing.lineWeights();
    if (lines.isEmpty()) {
      return;
    }
    html.append("<div class=\"lines\"><table>\n<tr><th>Share</th>");
    html.append("<th class=\"text\" colspan=\"2\">Source line</th></tr>\n");
    lines.forEach((line, lineWeight) -> {
      html.append("<tr>");
      share(lineWeight, true);
      html.append("<td class=\"place\"><a href=\"#");
      html.append(anchorOf(Objects.requireNonNull(peaks.get(line)))).append("\">");
      html.append(StaticPage.escape(line.shortName())).append("</a></td>");
      element("td", "text", listing.source().getOrDefault(line, ""));
      html.append("</tr>\n");
    });
    html.append("</table></div>\n");
  }

  private String anchorOf(Row row) {
    return anchorPrefix
        + (row.kind() == Kind.LABEL ? row.text() : "x" + Long.toHexString(row.address()));
  }

  private String anchorOf(Ranked loop) {
    return anchorPrefix + "L" + loop.label;
  }

  private void row(Row row, String margin) {
    ListedBlock block = row.kind() == Kind.LABEL ? blocks.get(row.text()) : null;
    Ranked loop = block == null ? null : layout.loops.around(block.block().address());
    if (block != null || row.kind() == Kind.GAP || row.kind() == Kind.PART) {
      beginBlock(loop);
    }
    html.append("<tr class=\"").append(row.kind().name().toLowerCase(Locale.ROOT)).append('"');
    boolean isTarget = block != null || (row.kind() == Kind.INSTRUCTION && row.weight() > 0);
    html.append(isTarget ? " id=\"" + anchorOf(row) + "\">" : ">");
    Heat heat = listing.heat();
    if (heat != null) {
      share(row.weight(), row.kind() == Kind.INSTRUCTION);
      if (heat.hasBranches()) {
        element("td", "count", ListingLayout.executions(row, heat));
      }
    }
    html.append("<td class=\"address\" title=\"").append(row.bytes()).append("\">");

    html.append(row.hasAddress() ? Long.toHexString(row.address()) : "").append("</td>");
    String jump = Arrows.directionIn(margin);
    html.append("<td class=\"arrows\"" + (jump.isEmpty() ? ">" : " data-jump=\"" + jump + "\">"));
    html.append(StaticPage.escape(margin)).append("</td><td class=\"text\"");
    boolean isHeader = loop != null && loop.label.equals(row.text());
    html.append(loop != null && isHeader ? " id=\"" + anchorOf(loop) + "\">" : ">");
    html.append(
        row.kind() == Kind.INSTRUCTION ? linked(row.text()) : StaticPage.escape(row.text()));
    if (!row.remark().isEmpty()) {
      html.append(row.text().isEmpty() ? "<i>" : "  <i>");
      html.append(
          row.kind() == Kind.SOURCE ? StaticPage.escape(row.remark()) : linked(row.remark()));
      html.append("</i>");
    }
    html.append("</td></tr>\n");
  }

  /** A block's rows have a class for each loop around them, and a bar as wide as those are many. */
  private void beginBlock(@Nullable Ranked innermost) {
    html.append("<tbody");
    if (innermost != null) {
      html.append(" style=\"--depth:").append(innermost.loop.depth()).append("\" class=\"loop");
      for (Ranked loop = innermost; loop != null; loop = loop.outer) {
        html.append(' ').append(anchorOf(loop));
      }
      html.append('"');
    }
    html.append(">\n");
  }

  /** Escapes a text, and links the blocks and loops that it names. */
  private String linked(String text) {
    return LABEL
        .matcher(StaticPage.escape(text))
        .replaceAll(match -> {
          String anchor = anchorPrefix + (match.group(1) == null ? "$2" : "L$2");
          return blocks.containsKey(match.group(2)) ? "<a href=\"#" + anchor + "\">$0</a>" : "$0";
        });
  }

  private void share(long part, boolean withBar) {
    String percent = ListingLayout.share(part, weight);
    html.append("<td class=\"share\"")
        .append(withBar && part != 0 ? " style=\"--share:" + percent + "\">" : ">");
    html.append(percent).append("</td>");
  }

  private void element(String tag, String style, String text) {
    html.append('<')
        .append(tag)
        .append(style.isEmpty() ? "" : " class=\"" + style + "\"")
        .append('>');
    html.append(StaticPage.escape(text)).append("</").append(tag).append('>');
  }
}

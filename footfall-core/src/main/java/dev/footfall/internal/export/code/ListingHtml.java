package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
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
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes listings as one page that needs no script and no other file. */
public final class ListingHtml {
  /**
   * Beyond this, a picture with instructions is too large to read, and blocks are only labelled.
   */
  private static final int MAX_INSTRUCTIONS_DRAWN = 150;

  private static final int MAX_EDGES_DRAWN = 1500;
  private static final Pattern LABEL = Pattern.compile("(?<=&lt;|[:,o] )B\\d+\\b");

  private final Listing listing;
  private final String anchorPrefix;
  private final long weight;
  private final StringBuilder html = new StringBuilder();

  private ListingHtml(Listing listing, String anchorPrefix) {
    this.listing = listing;
    this.anchorPrefix = anchorPrefix;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
  }

  public static void write(
      String title, Iterator<Listing> listings, Diagnostics diagnostics, OutputStream out)
      throws IOException {
    StaticPage.begin(title, out);
    for (int number = 0; listings.hasNext(); number++) {
      out.write(new ListingHtml(listings.next(), "f" + number).render(diagnostics).getBytes(UTF_8));
    }
    StaticPage.end(out);
  }

  private String render(Diagnostics diagnostics) {
    html.append("<section>\n");
    element("h1", "", listing.function().signature());
    ListingLayout.summary(listing).forEach(line -> element("p", "", line));
    ListingLayout.others(listing).forEach(line -> element("p", "", line));
    hotLines();
    html.append("<div class=\"panes\">\n<div class=\"code\"><table>\n");
    Heat heat = listing.heat();
    if (heat != null) {
      html.append("<tr><th>Share</th>").append(heat.hasBranches() ? "<th>Executed</th>" : "");
      html.append("<th>Address</th><th></th><th class=\"text\">Instruction</th></tr>\n");
    }
    ListingLayout layout = new ListingLayout(listing);
    List<String> margins = layout.margins();
    for (int i = 0; i < layout.rows.size(); i++) {
      row(layout.rows.get(i), margins.get(i));
    }
    html.append("</table></div>\n");
    picture(diagnostics);
    return html.append("</div>\n</section>\n").toString();
  }

  private void hotLines() {
    Map<ListedLine, Long> lines = listing.lineWeights();
    if (lines.isEmpty()) {
      return;
    }
    html.append(
        "<div class=\"lines\"><table>\n<tr><th>Share</th><th class=\"text\">Source line</th><th></th></tr>\n");
    lines.forEach((line, lineWeight) -> {
      html.append("<tr>");
      share(lineWeight, true);
      element("td", "place", line.shortName());
      element("td", "text", listing.source().getOrDefault(line, ""));
      html.append("</tr>\n");
    });
    html.append("</table></div>\n");
  }

  private void row(Row row, String margin) {
    html.append("<tr class=\"").append(row.kind().name().toLowerCase(Locale.ROOT)).append('"');
    html.append(row.kind() == Kind.LABEL ? " id=\"" + anchorPrefix + row.text() + "\">" : ">");
    Heat heat = listing.heat();
    if (heat != null) {
      share(row.weight(), row.kind() == Kind.INSTRUCTION);
      if (heat.hasBranches()) {
        element("td", "count", ListingLayout.executions(row, heat));
      }
    }
    html.append("<td class=\"address\" title=\"").append(row.bytes()).append("\">");
    html.append(
            row.kind() == Kind.INSTRUCTION || row.kind() == Kind.GAP
                ? Long.toHexString(row.address())
                : "")
        .append("</td>");
    element("td", "arrows", margin);
    boolean linked = row.kind() == Kind.INSTRUCTION;
    html.append("<td class=\"text\">").append(escaped(row.text(), linked));
    if (!row.remark().isEmpty()) {
      html.append(row.text().isEmpty() ? "" : "  ")
          .append("<i>")
          .append(escaped(row.remark(), linked))
          .append("</i>");
    }
    html.append("</td></tr>\n");
  }

  private String escaped(String text, boolean linked) {
    String escaped = StaticPage.escape(text);
    return linked
        ? LABEL.matcher(escaped).replaceAll("<a href=\"#" + anchorPrefix + "$0\">$0</a>")
        : escaped;
  }

  private void share(long part, boolean withBar) {
    String percent = ListingLayout.share(part, weight);
    html.append("<td class=\"share\"")
        .append(withBar && part != 0 ? " style=\"--share:" + percent + "\">" : ">");
    html.append(percent).append("</td>");
  }

  private void picture(Diagnostics diagnostics) {
    int instructions =
        listing.blocks().stream().mapToInt(block -> block.instructions().size()).sum();
    int edges = listing.blocks().stream().mapToInt(block -> block.block().edges().size()).sum();
    try {
      if (edges > MAX_EDGES_DRAWN) {
        throw new FootfallException(
            "the graph is not drawn: it has over "
                + Text.grouped(MAX_EDGES_DRAWN)
                + " edges; --format dot gives it");
      }
      String svg =
          Graphviz.svg(
              ListingDot.linked(listing, instructions <= MAX_INSTRUCTIONS_DRAWN, anchorPrefix));
      html.append("<figure><label><input type=\"checkbox\"> actual size</label>")
          .append(svg)
          .append("</figure>\n");
    } catch (FootfallException e) {
      String reason = String.valueOf(e.getMessage());
      diagnostics.note(reason);
      element("p", "", reason);
    }
  }

  private void element(String tag, String style, String text) {
    html.append('<')
        .append(tag)
        .append(style.isEmpty() ? "" : " class=\"" + style + "\"")
        .append('>');
    html.append(StaticPage.escape(text)).append("</").append(tag).append('>');
  }
}

package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes control-flow graphs in Graphviz's DOT language. */
public final class ListingDot {
  private static final int MAX_TEXT_LENGTH = 72;
  private static final int FAINTEST_HEAT = 0x18;
  private static final int STRONGEST_HEAT = 0xc0;

  private final Listing listing;
  private final boolean withInstructions;
  private final @Nullable String anchorPrefix;
  private final long weight;
  private final StringBuilder dot = new StringBuilder();

  private ListingDot(Listing listing, boolean withInstructions, @Nullable String anchorPrefix) {
    this.listing = listing;
    this.withInstructions = withInstructions;
    this.anchorPrefix = anchorPrefix;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
  }

  /** One graph for each listing. */
  public static void write(Iterator<Listing> listings, OutputStream out) throws IOException {
    while (listings.hasNext()) {
      out.write(of(listings.next()).getBytes(UTF_8));
    }
  }

  public static String of(Listing listing) {
    return new ListingDot(listing, true, null).render();
  }

  /** A graph for a page, whose blocks link to {@code #PREFIX + label}. */
  static String linked(Listing listing, boolean withInstructions, String anchorPrefix) {
    return new ListingDot(listing, withInstructions, anchorPrefix).render();
  }

  private String render() {
    String name = escape(shortened(listing.function().signature()));
    dot.append("digraph \"").append(name).append("\" {\n");
    dot.append(
        anchorPrefix == null
            ? "  graph [label=\"" + name + "\", labelloc=t, fontname=monospace];\n"
            : "  graph [nodesep=0.2, ranksep=0.25];\n");
    dot.append(
        "  node [shape=box, style=filled, fillcolor=white, color=\"#888888\", fontname=monospace, fontsize=9, height=0.25, width=0.4];\n");
    dot.append("  edge [arrowsize=0.6];\n");
    Map<Long, String> labels = new HashMap<>();
    for (ListedBlock block : listing.blocks()) {
      labels.put(block.block().address(), block.label());
      node(block);
    }
    for (ListedBlock block : listing.blocks()) {
      for (Edge edge : block.block().edges()) {
        dot.append("  ").append(block.label()).append(" -> ").append(labels.get(edge.target()));
        dot.append(" [").append(style(block.block(), edge)).append("];\n");
      }
    }
    return dot.append("}\n").toString();
  }

  private void node(ListedBlock block) {
    long blockWeight = listing.weightOf(block);
    dot.append("  ").append(block.label()).append(" [label=\"").append(block.label());
    dot.append(withInstructions ? "  " + Text.hex(block.block().address()) : "");
    dot.append(blockWeight == 0 ? "" : "  " + Text.percent(blockWeight, weight)).append("\\l");
    if (withInstructions) {
      // Graphviz limits the length of one quoted string, but joins any number of them.
      block
          .instructions()
          .forEach(instruction ->
              dot.append("\"\n    + \"")
                  .append(escape(shortened(instruction.text())))
                  .append("\\l"));
    }
    String remark = ListingLayout.exitRemark(block.block().exit());
    dot.append(remark.isEmpty() ? "" : "(" + remark + ")\\l").append('"');
    if (blockWeight != 0) {
      int strength =
          FAINTEST_HEAT + (int) ((double) (STRONGEST_HEAT - FAINTEST_HEAT) * blockWeight / weight);
      dot.append(", fillcolor=\"#ff5a1f")
          .append(HexFormat.of().toHexDigits((byte) strength))
          .append('"');
    }
    if (anchorPrefix != null) {
      dot.append(", href=\"#")
          .append(anchorPrefix)
          .append(block.label())
          .append("\", tooltip=")
          .append(block.label());
    }
    dot.append("];\n");
  }

  private static String style(Block from, Edge edge) {
    return switch (edge.kind()) {
      case TAKEN -> "color=\"#1a7f37\"";
      case FALL_THROUGH -> from.exit() == Exit.BRANCH ? "color=\"#cf222e\"" : "color=\"#57606a\"";
      case JUMP, LOCAL_CALL -> "color=\"#0969da\"";
      case CASE -> "color=\"#8250df\"";
      case EXCEPTION -> "color=\"#9a6700\", style=dashed";
    };
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= MAX_TEXT_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_LENGTH)) + "...";
  }

  /** Graphviz reads HTML entities even in a plain string. */
  private static String escape(String text) {
    return Text.printable(text).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
  }
}

package dev.footfall.internal.export.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import dev.footfall.internal.model.code.Listings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Writes control-flow graphs in Graphviz's DOT language. */
public final class ListingDot {
  private static final int MAX_TEXT_LENGTH = 72;
  private static final int FAINTEST_HEAT = 0x18;
  private static final int STRONGEST_HEAT = 0xc0;

  private final Listing listing;
  private final long weight;
  private final StringBuilder dot = new StringBuilder();

  private ListingDot(Listing listing) {
    this.listing = listing;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
  }

  /** One graph for each listing. */
  public static void write(Listings listings, OutputStream out) throws IOException {
    listings.writeTo(
        out, new byte[0], (listing, _) -> new ListingDot(listing).render().getBytes(UTF_8));
  }

  private String render() {
    String name = escape(shortened(listing.function().signature()));
    dot.append("digraph \"").append(name).append("\" {\n");
    dot.append("  graph [label=\"" + name + "\", labelloc=t, fontname=monospace];\n");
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
    dot.append("  " + Text.hex(block.block().address()));
    dot.append(blockWeight == 0 ? "" : "  " + Text.percent(blockWeight, weight)).append("\\l");
    // Graphviz limits the length of one quoted string, but joins any number of them.
    block
        .instructions()
        .forEach(instruction ->
            dot.append("\"\n    + \"").append(escape(shortened(instruction.text()))).append("\\l"));
    String remark = ListingLayout.exitRemark(block.block().exit());
    dot.append(remark.isEmpty() ? "" : "(" + remark + ")\\l").append('"');
    if (blockWeight != 0) {
      int strength =
          FAINTEST_HEAT + (int) ((double) (STRONGEST_HEAT - FAINTEST_HEAT) * blockWeight / weight);
      dot.append(", fillcolor=\"#ff5a1f")
          .append(HexFormat.of().toHexDigits((byte) strength))
          .append('"');
    }
    dot.append("];\n");
  }

  private static String style(Block from, Edge edge) {
    boolean isDashed = edge.kind() == dev.footfall.inspect.Edge.Kind.EXCEPTION;
    return "color=\"" + colour(from, edge) + (isDashed ? "\", style=dashed" : "\"");
  }

  static String colour(Block from, Edge edge) {
    return switch (edge.kind()) {
      case TAKEN -> "#1a7f37";
      case FALL_THROUGH -> from.exit() == Exit.BRANCH ? "#cf222e" : "#57606a";
      case JUMP, LOCAL_CALL -> "#0969da";
      case CASE -> "#8250df";
      case EXCEPTION -> "#9a6700";
    };
  }

  static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= MAX_TEXT_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT_LENGTH)) + "...";
  }

  /** Graphviz reads HTML entities even in a plain string. */
  private static String escape(String text) {
    return Text.printable(text).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
  }
}

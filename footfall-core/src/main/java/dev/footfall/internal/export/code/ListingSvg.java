package dev.footfall.internal.export.code;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.code.GraphLayout.Node;
import dev.footfall.internal.export.code.GraphLayout.Route;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Draws a control-flow graph whose blocks link to their rows in a page. */
final class ListingSvg {
  /** A larger graph cannot be read, so only its hottest or first blocks are drawn. */
  private static final int MAX_BLOCKS = 120;

  private static final int BLOCKS_OF_PART = 24;

  private static final String INDIRECT = "#8c959f";

  /** A wide picture shrinks no further than to this, and then scrolls. */
  private static final int LEAST_PERCENT = 70;

  /** Beyond this, a picture with instructions is too large, and blocks are only labelled. */
  private static final int MAX_INSTRUCTIONS = 150;

  // In pixels, for the font that listing.css sets.
  private static final double LETTER_WIDTH = 6.1;
  private static final int LINE_HEIGHT = 12;
  private static final int PADDING = 4;

  private final Listing listing;
  private final String anchorPrefix;
  private final long weight;
  private final List<ListedBlock> drawn;
  private final boolean withInstructions;
  private final StringBuilder svg = new StringBuilder();

  private ListingSvg(Listing listing, String anchorPrefix) {
    this.listing = listing;
    this.anchorPrefix = anchorPrefix;
    weight = listing.heat() == null ? 0 : listing.heat().weight();
    List<ListedBlock> blocks = listing.blocks();
    drawn =
        blocks.size() <= MAX_BLOCKS
            ? blocks
            : blocks.stream()
                .sorted(Comparator.comparingLong(listing::weightOf).reversed())
                .filter(block -> weight == 0 || listing.weightOf(block) > 0)
                .limit(BLOCKS_OF_PART)
                .toList();
    withInstructions =
        blocks.stream().mapToInt(block -> block.instructions().size()).sum() <= MAX_INSTRUCTIONS;
  }

  /** A {@code figure} element. */
  static String of(Listing listing, String anchorPrefix) {
    return new ListingSvg(listing, anchorPrefix).render();
  }

  private String render() {
    GraphLayout layout = new GraphLayout();
    Map<Long, Node> nodes = new HashMap<>();
    for (ListedBlock block : drawn) {
      List<String> lines = linesOf(block);
      int letters = lines.stream().mapToInt(String::length).max().orElse(0);
      nodes.put(
          block.block().address(),
          layout.add(
              (int) (letters * LETTER_WIDTH) + 2 * PADDING,
              lines.size() * LINE_HEIGHT + 2 * PADDING));
    }
    Map<Long, Block> blocks = new HashMap<>();
    listing.graph().blocks().forEach(block -> blocks.put(block.address(), block));
    Map<Route, String> colours = new LinkedHashMap<>();
    for (ListedBlock block : drawn) {
      Node from = nodes.get(block.block().address());
      successors(block.block(), blocks, nodes.keySet())
          .forEach((target, colour) -> {
            Node to = nodes.get(target);
            if (from != null && to != null && !to.equals(from)) {
              colours.put(layout.connect(from, to), colour);
            }
          });
    }
    layout.arrange();
    svg.append("<figure><figcaption><label><input type=\"checkbox\"> actual size</label> ");
    svg.append(
            drawn.size() == blocks.size()
                ? ""
                : caption() + ". A dashed edge passes through others.")
        .append("</figcaption>\n");
    svg.append(
        "<svg width=\"%d\" height=\"%d\" viewBox=\"0 0 %1$d %2$d\" style=\"--least:%3$dpx\">\n"
            .formatted(layout.width, layout.height, layout.width * LEAST_PERCENT / 100));
    colours.forEach(this::edge);
    for (ListedBlock block : drawn) {
      Node node = nodes.get(block.block().address());
      if (node != null) {
        box(block, node);
      }
    }
    return svg.append("</svg></figure>\n").toString();
  }

  /** The drawn blocks that come next, also by way of others, each with its edge's colour. */
  private static Map<Long, String> successors(
      Block from, Map<Long, Block> blocks, Set<Long> drawn) {
    Map<Long, String> colours = new LinkedHashMap<>();
    Set<Long> seen = new HashSet<>();
    Deque<Block> pending = new ArrayDeque<>(List.of(from));
    while (!pending.isEmpty()) {
      Block block = pending.remove();
      for (Edge edge : block.edges()) {
        Block next = blocks.get(edge.target());
        if (drawn.contains(edge.target())) {
          boolean isDirect = block.address() == from.address();
          colours.putIfAbsent(edge.target(), isDirect ? ListingDot.colour(from, edge) : INDIRECT);
        } else if (next != null && seen.add(next.address())) {
          pending.add(next);
        }
      }
    }
    return colours;
  }

  private String caption() {
    String of = " of " + Text.count(listing.blocks().size(), "block");
    long shown = drawn.stream().mapToLong(listing::weightOf).sum();
    return weight == 0
        ? "The first " + drawn.size() + of
        : "The hottest " + drawn.size() + of + ", with " + Text.percent(shown, weight);
  }

  private List<String> linesOf(ListedBlock block) {
    List<String> lines = new ArrayList<>();
    lines.add((block.label() + " " + ListingLayout.share(listing.weightOf(block), weight)).strip());
    if (withInstructions) {
      block.instructions().forEach(each -> lines.add(ListingDot.shortened(each.text())));
    }
    return lines;
  }

  private void box(ListedBlock block, Node node) {
    int left = (int) node.x - node.width / 2;
    long own = listing.weightOf(block);
    int heat = own == 0 ? 0 : 12 + (int) (63.0 * own / weight);
    svg.append("<g class=\"node\"><a href=\"#" + anchorPrefix + block.label() + "\">");
    svg.append("<rect x=\"" + left + "\" y=\"" + node.top + "\" width=\"" + node.width);
    svg.append("\" height=\"" + node.height + "\" style=\"--heat:" + heat + "%\"/>");
    int y = node.top + PADDING - 2;
    for (String line : linesOf(block)) {
      y += LINE_HEIGHT;
      svg.append("<text x=\"" + (left + PADDING) + "\" y=\"" + y + "\">");
      svg.append(StaticPage.escape(line)).append("</text>");
    }
    svg.append("</a></g>\n");
    for (Edge edge : block.block().edges()) {
      if (edge.target() == block.block().address()) {
        String end = (left + node.width) + " " + (node.top + PADDING);
        stroke(
            "M" + end + "m0 " + (node.height - 2 * PADDING) + "h8V" + (node.top + PADDING) + "h-8",
            "M" + end + "l5 -3v6z",
            ListingDot.colour(block.block(), edge));
      }
    }
  }

  /** Straight through each layer, and curved between two. */
  private void edge(Route route, String colour) {
    List<Node> nodes = route.nodes;
    Node first = nodes.getFirst();
    int x = port(first, nodes.get(1), route);
    String start = "M" + x + " " + (first.top + first.height);
    StringBuilder path = new StringBuilder(start);
    for (int i = 1; i < nodes.size(); i++) {
      Node above = nodes.get(i - 1);
      Node node = nodes.get(i);
      int middle = (above.layerBottom + node.top) / 2;
      path.append("V" + above.layerBottom + "C" + x + " " + middle);
      x = port(node, above, route);
      path.append(" " + x + " " + middle + " " + x + " " + node.top);
    }
    String head =
        route.isUpward ? start + "l-3 6h6z" : "M" + x + " " + nodes.getLast().top + "l-3 -6h6z";
    stroke(path.toString(), head, colour);
  }

  /** Where an edge meets a box: towards its other end, and apart from an edge that comes back. */
  private static int port(Node node, Node towards, Route route) {
    double reach = node.width / 3.0;
    double offset = (towards.x - node.x) / 4 + (route.isUpward ? 2 * PADDING : 0);
    return (int) (node.x + Math.clamp(offset, -reach, reach));
  }

  private void stroke(String line, String head, String colour) {
    svg.append(colour.equals(INDIRECT) ? "<g class=\"edge far" : "<g class=\"edge");
    svg.append("\" style=\"--edge:" + colour + "\"><path d=\"" + line);
    svg.append("\"/><path class=\"head\" d=\"" + head + "\"/></g>\n");
  }
}

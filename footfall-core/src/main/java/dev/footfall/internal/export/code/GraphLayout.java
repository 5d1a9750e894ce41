package dev.footfall.internal.export.code;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Places a directed graph in layers, after Sugiyama. Edges that close a cycle are turned round, an
 * edge keeps a lane free in every layer that it passes, and each node moves towards its neighbours.
 */
final class GraphLayout {
  private static final int GAP = 12;
  private static final int LAYER_GAP = 30;
  private static final int SWEEPS = 8;

  /** A box, or a lane. It has its place after {@link #arrange}, with x at its middle. */
  static final class Node {
    final int width;
    final int height;
    double x;
    int top;

    /** Of its layer, whose boxes differ in height. */
    int layerBottom;

    private int layer;
    private boolean isOpen;
    private boolean isSeen;
    private double wanted;
    private final List<Route> out = new ArrayList<>();
    private final List<Node> above = new ArrayList<>();
    private final List<Node> below = new ArrayList<>();

    private Node(int width, int height) {
      this.width = width;
      this.height = height;
    }
  }

  /** An edge between two different nodes. */
  static final class Route {
    /** From the top down, with the lanes between the ends. */
    final List<Node> nodes = new ArrayList<>();

    /** Whether it runs from the last of its nodes to the first. */
    boolean isUpward;
  }

  int width;
  int height;

  private final List<Node> nodes = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();
  private final List<List<Node>> layers = new ArrayList<>();

  Node add(int boxWidth, int boxHeight) {
    nodes.add(new Node(boxWidth, boxHeight));
    return nodes.getLast();
  }

  Route connect(Node from, Node to) {
    Route route = new Route();
    route.nodes.addAll(List.of(from, to));
    from.out.add(route);
    routes.add(route);
    return route;
  }

  void arrange() {
    List<Node> finished = new ArrayList<>();
    nodes.forEach(node -> search(node, finished));
    for (Node node : finished.reversed()) {
      for (Route route : routes) {
        if (route.nodes.getLast().equals(node)) {
          node.layer = Math.max(node.layer, route.nodes.getFirst().layer + 1);
        }
      }
    }
    nodes.forEach(this::putInLayer);
    routes.forEach(this::addLanes);
    for (int sweep = 0; sweep <= SWEEPS; sweep++) {
      boolean isDownward = sweep % 2 == 0;
      (isDownward ? layers : layers.reversed()).forEach(layer -> align(layer, isDownward));
    }
    measure();
  }

  /** Depth first, which finds the edges that close a cycle. */
  private static void search(Node node, List<Node> finished) {
    if (node.isSeen) {
      return;
    }
    node.isSeen = true;
    node.isOpen = true;
    for (Route route : node.out) {
      Node target = route.nodes.getLast();
      if (target.isOpen) {
        route.isUpward = true;
        route.nodes.addFirst(route.nodes.removeLast());
      }
      search(target, finished);
    }
    node.isOpen = false;
    finished.add(node);
  }

  private void putInLayer(Node node) {
    while (layers.size() <= node.layer) {
      layers.add(new ArrayList<>());
    }
    layers.get(node.layer).add(node);
  }

  private void addLanes(Route route) {
    for (int layer = route.nodes.getFirst().layer + 1;
        layer < route.nodes.getLast().layer;
        layer++) {
      Node lane = new Node(0, 0);
      lane.layer = layer;
      putInLayer(lane);
      route.nodes.add(route.nodes.size() - 1, lane);
    }
    for (int i = 1; i < route.nodes.size(); i++) {
      route.nodes.get(i - 1).below.add(route.nodes.get(i));
      route.nodes.get(i).above.add(route.nodes.get(i - 1));
    }
  }

  /** The mean of pushing overlapping nodes to the right and to the left, which has no overlap. */
  private static void align(List<Node> layer, boolean isDownward) {
    for (Node node : layer) {
      List<Node> neighbours = isDownward ? node.above : node.below;
      node.wanted = neighbours.stream().mapToDouble(each -> each.x).average().orElse(node.x);
    }
    layer.sort(Comparator.comparingDouble(node -> node.wanted));
    double edge = Double.NEGATIVE_INFINITY;
    for (Node node : layer) {
      node.x = Math.max(node.wanted, edge + node.width / 2.0);
      edge = node.x + node.width / 2.0 + GAP;
    }
    edge = Double.POSITIVE_INFINITY;
    for (Node node : layer.reversed()) {
      double x = Math.min(node.wanted, edge - node.width / 2.0);
      edge = x - node.width / 2.0 - GAP;
      node.x = (node.x + x) / 2;
    }
  }

  private void measure() {
    List<Node> all = layers.stream().flatMap(List::stream).toList();
    double left = all.stream().mapToDouble(node -> node.x - node.width / 2.0).min().orElse(0);
    int top = GAP;
    for (List<Node> layer : layers) {
      int bottom = top + layer.stream().mapToInt(node -> node.height).max().orElse(0);
      for (Node node : layer) {
        node.x += GAP - left;
        node.top = top;
        node.layerBottom = bottom;
        width = Math.max(width, (int) node.x + node.width / 2 + 2 * GAP);
      }
      height = bottom + GAP;
      top = bottom + LAYER_GAP;
    }
  }
}

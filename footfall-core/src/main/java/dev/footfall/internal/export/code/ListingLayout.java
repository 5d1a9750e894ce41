package dev.footfall.internal.export.code;

import static dev.footfall.inspect.Edge.Kind.CASE;
import static dev.footfall.inspect.Edge.Kind.EXCEPTION;
import static dev.footfall.inspect.Edge.Kind.JUMP;
import static dev.footfall.inspect.Edge.Kind.TAKEN;
import static java.util.stream.Collectors.joining;

import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.model.code.Gap;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.Instruction;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows of a listing, which the text and the HTML writer both show. */
public final class ListingLayout {
  private static final int GAP_BYTES_SHOWN = 16;
  private static final int OTHERS_SHOWN = 12;

  /** A longer list of blocks goes on in further rows. */
  private static final int REMARK_WIDTH = 44;

  public enum Kind {
    PART,
    LABEL,
    SOURCE,
    INSTRUCTION,
    /** The rest of the remark of the row above. */
    MORE,
    GAP
  }

  /**
   * One row. Its strings are not yet escaped.
   *
   * @param address that of an instruction or a gap; else 0
   * @param weight that of an instruction or of a whole block
   * @param frames those of an instruction or a source line
   */
  public record Row(
      Kind kind,
      long address,
      String bytes,
      String text,
      String remark,
      long weight,
      List<SourceFrame> frames) {
    /** A row that is only words. */
    public static Row of(Kind kind, String text, String remark) {
      return new Row(kind, 0, "", text, remark, 0, List.of());
    }
  }

  public final List<Row> rows = new ArrayList<>();

  final RankedLoops loops;

  private final Listing listing;

  /** What the shares in remarks are of, or 0 to give none. */
  private final long whole;

  private final Map<Long, ListedBlock> blocks = new HashMap<>();
  private final Map<Long, Long> weights = new HashMap<>();
  private final Map<Long, Set<Long>> predecessors = new HashMap<>();
  private final Map<Long, Integer> rowOfBlock = new HashMap<>();
  private final Map<Long, Integer> rowOfInstruction = new HashMap<>();
  private final Deque<Gap> gaps;

  private ListingLayout(Listing listing, long whole) {
    this.listing = listing;
    this.whole = whole;
    loops = new RankedLoops(listing);
    gaps = new ArrayDeque<>(listing.graph().gaps());
    for (ListedBlock listed : listing.blocks()) {
      long address = listed.block().address();
      blocks.put(address, listed);
      weights.put(address, listing.weightOf(listed));
      for (Edge edge : listed.block().edges()) {
        predecessors.computeIfAbsent(edge.target(), _ -> new LinkedHashSet<>()).add(address);
      }
    }
    for (CodePart part : listing.graph().parts()) {
      addPart(part);
    }
  }

  static ListingLayout of(Listing listing) {
    return new ListingLayout(listing, listing.heat() == null ? 0 : listing.heat().weight());
  }

  /** With no share in any remark, for a page that works out its own. */
  public static ListingLayout withoutShares(Listing listing) {
    return new ListingLayout(listing, 0);
  }

  /** Draws the arrows of the jumps, as a margin for each row. */
  public List<String> margins() {
    return arrows().draw(rows.size(), true);
  }

  /** As {@link #margins}, with no lines between the ends. */
  public List<String> directions() {
    return arrows().draw(rows.size(), false);
  }

  /** What stands under the function's name. */
  public static List<String> summary(Listing listing) {
    FunctionInfo function = listing.function();
    List<String> lines = new ArrayList<>();
    lines.add(
        (function.file() + " at " + Text.hex(function.address()))
            + (function.compilation() == null ? "" : ", " + function.compilation().describe())
            + (": "
                + Text.count(function.size(), "byte")
                + ", "
                + Text.count(listing.blocks().size(), "block"))
            + (", "
                + Text.count(listing.graph().loops().size(), "loop")
                + ", "
                + Text.count(listing.graph().calls().size(), "call")));
    Heat heat = listing.heat();
    if (heat != null) {
      lines.add(
          Text.count(heat.samples(), "sample")
              + " of "
              + heat.event()
              + ", "
              + Text.percent(heat.weight(), heat.recordedWeight())
              + " of the recording");
    }
    listing.graph().problems().forEach(problem -> lines.add("incomplete: " + problem));
    return lines;
  }

  /** One line for each of the first few other functions that have the name. */
  static List<String> others(Listing listing) {
    List<String> lines = new ArrayList<>();
    listing.others().stream()
        .limit(OTHERS_SHOWN)
        .forEach(other -> lines.add("also matches: " + other.describe()));
    if (listing.others().size() > OTHERS_SHOWN) {
      lines.add("and " + (listing.others().size() - OTHERS_SHOWN) + " more");
    }
    return lines;
  }

  /** What there is to say about how a block ends, or nothing. */
  static String exitRemark(Exit exit) {
    return switch (exit) {
      case FALL_THROUGH, JUMP, BRANCH, RETURN, TRAP -> "";
      case SWITCH -> "switch";
      case UNBOUNDED_SWITCH -> "switch with no bounds check";
      case TAIL_CALL -> "tail call";
      case NO_RETURN -> "does not return";
      case RUNS_OUT -> "runs on past the end of the function";
      case UNRESOLVED -> "unresolved indirect jump";
      case UNDECODABLE -> "what follows cannot be decoded";
    };
  }

  private void addPart(CodePart part) {
    if (part.address() != listing.function().address()) {
      rows.add(
          Row.of(Kind.PART, part.name(), "split-off part, " + Text.count(part.size(), "byte")));
    }
    for (ListedBlock block : listing.blocks()) {
      if (part.contains(block.block().address())) {
        addGaps(part, block.block().address());
        addBlock(block);
      }
    }
    addGaps(part, part.address() + part.size());
  }

  private void addGaps(CodePart part, long before) {
    while (!gaps.isEmpty()
        && part.contains(gaps.getFirst().address())
        && gaps.getFirst().address() < before) {
      Gap gap = gaps.removeFirst();
      String size = Text.count(gap.size(), "byte");
      String start =
          HexFormat.ofDelimiter(" ")
              .formatHex(part.bytes(gap.address(), Math.min(gap.size(), GAP_BYTES_SHOWN)));
      String remark =
          switch (gap.kind()) {
            case PADDING -> size + " of padding";
            case JUMP_TABLE -> size + " of jump table";
            case UNREACHED ->
                size + " not reached: " + start + (gap.size() > GAP_BYTES_SHOWN ? " ..." : "");
          };
      rows.add(new Row(Kind.GAP, gap.address(), "", "", remark, 0, List.of()));
    }
  }

  private void addBlock(ListedBlock listed) {
    Block block = listed.block();
    rowOfBlock.put(block.address(), rows.size());
    long weight = listing.weightOf(listed);
    addWrapped(
        labelRemark(listed),
        remark -> new Row(Kind.LABEL, 0, "", listed.label(), remark, weight, List.of()));
    List<SourceFrame> shown = List.of();
    for (Instruction instruction : listed.instructions()) {
      if (!instruction.frames().equals(shown)) {
        shown = instruction.frames();
        addSource(shown);
      }
      long address = instruction.address();
      Heat heat = listing.heat();
      rowOfInstruction.put(address, rows.size());
      addWrapped(
          remark(block, address),
          remark ->
              new Row(
                  Kind.INSTRUCTION,
                  address,
                  instruction.bytes(),
                  instruction.text(),
                  remark,
                  heat == null ? 0 : heat.weightAt(address),
                  instruction.frames()));
    }
  }

  /** Adds a row, and breaks its remark after commas. */
  private void addWrapped(String remark, Function<String, Row> first) {
    int start = 0;
    do {
      int comma = remark.indexOf(", ", start + REMARK_WIDTH);
      int end = comma < 0 ? remark.length() : comma + 1;
      String part = remark.substring(start, end);
      rows.add(start == 0 ? first.apply(part) : Row.of(Kind.MORE, "", part));
      start = end + 1;
    } while (start < remark.length());
  }

  private String labelRemark(ListedBlock listed) {
    long address = listed.block().address();
    List<String> remarks = new ArrayList<>();
    RankedLoops.Ranked loop = loops.around(address);
    if (loop != null && loop.loop.header() == address) {
      String total = whole == 0 ? "" : Text.percent(loop.total, whole) + " in all, ";
      remarks.add("loop " + loop.label + ": " + total + loop.describe());
    } else if (loop != null) {
      remarks.add("in loop " + loop.label);
    }
    if (listed.instructions().isEmpty()) {
      remarks.add(exitRemark(listed.block().exit()));
    }
    boolean isEntry = address == listing.function().address();
    Set<Long> from = predecessors.getOrDefault(address, Set.of());
    if (isEntry || from.isEmpty()) {
      remarks.add(isEntry ? "entry" : "no known jump leads here");
    }
    remarks.add(from.isEmpty() ? "" : "from " + hottestFirst(from.stream(), false));
    remarks.removeIf(String::isEmpty);
    return String.join("; ", remarks);
  }

  private void addSource(List<SourceFrame> frames) {
    ListedLine line = ListedLine.of(frames);
    if (line == null && frames.size() < 2) {
      return;
    }
    StringBuilder inlining = new StringBuilder();
    for (int i = 1; i < frames.size(); i++) {
      ListedLine caller = ListedLine.of(frames.subList(i, frames.size()));
      inlining.append(i == 1 ? "inlined " : ", in ").append(frames.get(i - 1).function());
      inlining.append(caller == null ? "" : " at " + caller.shortName());
    }
    String text =
        line == null
            ? ""
            : (line.shortName() + "  " + listing.source().getOrDefault(line, "")).strip();
    rows.add(new Row(Kind.SOURCE, 0, "", text, inlining.toString(), 0, frames));
  }

  private String remark(Block block, long instruction) {
    Heat heat = listing.heat();
    List<Heat.Taken> taken =
        heat == null ? List.of() : heat.branches().getOrDefault(instruction, List.of());
    if (instruction != block.last() && taken.isEmpty()) {
      return "";
    }
    List<String> remarks = new ArrayList<>();
    if (instruction == block.last()) {
      String cases = targets(block, CASE);
      String pad = targets(block, EXCEPTION);
      remarks.add(exitRemark(block.exit()) + (cases.isEmpty() ? "" : ": " + cases));
      remarks.add(pad.isEmpty() ? "" : "unwinds to " + pad);
    }
    if (taken.size() == 1 && instruction == block.last() && block.exit() == Exit.BRANCH) {
      remarks.add("taken " + Text.grouped(taken.getFirst().count()));
    } else if (!taken.isEmpty()) {
      remarks.add(
          taken.stream()
              .map(branch -> Text.grouped(branch.count()) + " to " + branch.target())
              .collect(joining(", ")));
    }
    remarks.removeIf(String::isEmpty);
    return String.join("; ", remarks);
  }

  private String targets(Block block, dev.footfall.inspect.Edge.Kind kind) {
    Stream<Edge> edges = block.edges().stream().filter(edge -> edge.kind() == kind);
    return hottestFirst(edges.map(Edge::target).distinct(), kind == CASE && whole != 0);
  }

  private String hottestFirst(Stream<Long> addresses, boolean withShares) {
    return addresses
        .sorted(Comparator.comparingLong(address -> -weights.getOrDefault(address, 0L)))
        .map(address -> {
          ListedBlock block = blocks.get(address);
          String share = withShares ? share(weights.getOrDefault(address, 0L), whole) : "";
          return ((block == null ? Text.hex(address) : block.label()) + " " + share).strip();
        })
        .collect(joining(", "));
  }

  private Arrows arrows() {
    Arrows arrows = new Arrows();
    for (Block block : listing.graph().blocks()) {
      for (Edge edge : block.edges()) {
        Integer from = rowOfInstruction.get(block.last());
        Integer to = rowOfBlock.get(edge.target());
        if ((edge.kind() == JUMP || edge.kind() == TAKEN) && from != null && to != null) {
          arrows.add(from, to);
        }
      }
    }
    return arrows;
  }

  /** A weight as a share of the function's, or nothing if it is 0. */
  static String share(long part, long weight) {
    return part == 0 ? "" : Text.percent(part, weight);
  }

  /** How often the branch records show a row's instruction running, or nothing. */
  static String executions(Row row, Heat heat) {
    Long count = row.kind == Kind.INSTRUCTION ? heat.executions().get(row.address) : null;
    return count == null ? "" : Text.grouped(count);
  }
}

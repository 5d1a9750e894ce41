package dev.footfall.internal.export.code;

import static dev.footfall.inspect.Edge.Kind.CASE;
import static dev.footfall.inspect.Edge.Kind.EXCEPTION;
import static dev.footfall.inspect.Edge.Kind.JUMP;
import static dev.footfall.inspect.Edge.Kind.TAKEN;
import static java.util.stream.Collectors.joining;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.inspect.BasicBlock.Exit;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.BlockIndex;
import dev.footfall.internal.model.code.CodePart;
import dev.footfall.internal.model.code.Edge;
import dev.footfall.internal.model.code.FunctionInfo;
import dev.footfall.internal.model.code.Gap;
import dev.footfall.internal.model.code.Heat;
import dev.footfall.internal.model.code.ListedLine;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.code.Listing.Instruction;
import dev.footfall.internal.model.code.Listing.ListedBlock;
import dev.footfall.internal.tables.RadixOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
   * @param instruction null in any other kind of row
   * @param weight that of an instruction or of a whole block
   * @param frames those of an instruction or a source line
   */
  public record Row(
      Kind kind,
      long address,
      @Nullable Instruction instruction,
      String text,
      String remark,
      long weight,
      List<SourceFrame> frames) {
    /** A row that is only words. */
    public static Row of(Kind kind, String text, String remark) {
      return new Row(kind, 0, null, text, remark, 0, List.of());
    }

    /** In hexadecimal. */
    String bytes() {
      return instruction == null ? "" : instruction.hexBytes();
    }

    boolean hasAddress() {
      return kind == Kind.INSTRUCTION || kind == Kind.GAP;
    }
  }

  public final List<Row> rows;

  final RankedLoops loops;

  private final Listing listing;

  /** What the shares in remarks are of, or 0 to give none. */
  private final long whole;

  private final BlockIndex index;
  private final Deque<Gap> gaps;
  private final StringBuilder inlining = new StringBuilder();

  // By the number of a block.
  private final long[] weights;
  private final int[] labelRows;
  private final int[] lastRows;

  private ListingLayout(Listing listing, long whole) {
    this.listing = listing;
    this.whole = whole;
    loops = new RankedLoops(listing);
    index = new BlockIndex(listing.graph().blocks());
    gaps = new ArrayDeque<>(listing.graph().gaps());
    weights = new long[listing.blocks().size()];
    labelRows = new int[weights.length];
    lastRows = new int[weights.length];
    int plainRows = weights.length + gaps.size();
    for (int block = 0; block < weights.length; block++) {
      weights[block] = listing.weightOf(listing.blocks().get(block));
      plainRows += listing.blocks().get(block).instructions().size();
    }
    rows = new ArrayList<>(plainRows);
    int next = 0;
    for (CodePart part : listing.graph().parts()) {
      next = addPart(part, next);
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
    return arrows().draw(true);
  }

  /** As {@link #margins}, with no lines between the ends. */
  public List<String> directions() {
    return arrows().draw(false);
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

  /** Adds the blocks from number {@code next} on that lie in a part, and returns the one after. */
  private int addPart(CodePart part, int next) {
    if (part.address() != listing.function().address()) {
      rows.add(
          Row.of(Kind.PART, part.name(), "split-off part, " + Text.count(part.size(), "byte")));
    }
    for (; next < weights.length && part.contains(index.blocks.get(next).address()); next++) {
      addGaps(part, index.blocks.get(next).address());
      addBlock(next);
    }
    addGaps(part, part.address() + part.size());
    return next;
  }

  private void addGaps(CodePart part, long before) {
    while (!gaps.isEmpty()
        && part.contains(gaps.getFirst().address())
        && gaps.getFirst().address() < before) {
      Gap gap = gaps.removeFirst();
      rows.add(new Row(Kind.GAP, gap.address(), null, "", describe(gap, part), 0, List.of()));
    }
  }

  private static String describe(Gap gap, CodePart part) {
    return Text.count(gap.size(), "byte")
        + switch (gap.kind()) {
          case PADDING -> " of padding";
          case JUMP_TABLE -> " of jump table";
          case UNREACHED ->
              " not reached: "
                  + HexFormat.ofDelimiter(" ")
                      .formatHex(part.bytes(gap.address(), Math.min(gap.size(), GAP_BYTES_SHOWN)))
                  + (gap.size() > GAP_BYTES_SHOWN ? " ..." : "");
        };
  }

  private void addBlock(int block) {
    ListedBlock listed = listing.blocks().get(block);
    Heat heat = listing.heat();
    labelRows[block] = rows.size();
    addWrapped(
        new Row(
            Kind.LABEL, 0, null, listed.label(), labelRemark(block), weights[block], List.of()));
    List<SourceFrame> shown = List.of();
    for (Instruction instruction : listed.instructions()) {
      if (!instruction.frames().equals(shown)) {
        shown = instruction.frames();
        addSource(shown);
      }
      long address = instruction.address();
      lastRows[block] = rows.size();
      addWrapped(
          new Row(
              Kind.INSTRUCTION,
              address,
              instruction,
              instruction.text(),
              heat == null && address != listed.block().last() ? "" : remark(block, address),
              heat == null ? 0 : heat.weightAt(address),
              instruction.frames()));
    }
  }

  /** Adds a row, and breaks its remark after commas. */
  private void addWrapped(Row row) {
    String remark = row.remark;
    if (remark.length() <= REMARK_WIDTH) {
      rows.add(row);
      return;
    }
    for (int start = 0, end; start < remark.length(); start = end + 1) {
      int comma = remark.indexOf(", ", start + REMARK_WIDTH);
      end = comma < 0 ? remark.length() : comma + 1;
      String part = remark.substring(start, end);
      rows.add(
          start == 0
              ? new Row(
                  row.kind, row.address, row.instruction, row.text, part, row.weight, row.frames)
              : Row.of(Kind.MORE, "", part));
    }
  }

  private String labelRemark(int block) {
    ListedBlock listed = listing.blocks().get(block);
    long address = listed.block().address();
    String remark = "";
    RankedLoops.Ranked loop = loops.around(address);
    if (loop != null && loop.loop.header() == address) {
      String total = whole == 0 ? "" : Text.percent(loop.total, whole) + " in all, ";
      remark = "loop " + loop.label + ": " + total + loop.describe();
    } else if (loop != null) {
      remark = "in loop ".concat(loop.label);
    }
    if (listed.instructions().isEmpty()) {
      remark = joined(remark, exitRemark(listed.block().exit()));
    }
    boolean isEntry = address == listing.function().address();
    int[] from = index.predecessors[block];
    if (isEntry || from.length == 0) {
      remark = joined(remark, isEntry ? "entry" : "no known jump leads here");
    }
    IntArrayList ascending = new IntArrayList(from.length);
    for (int i = from.length - 1; i >= 0; i--) {
      if (i == 0 || from[i] != from[i - 1]) {
        ascending.add(from[i]);
      }
    }
    return joined(remark, hottestFirst("from ", ascending, false));
  }

  private static String joined(String remark, String more) {
    return remark.isEmpty() ? more : more.isEmpty() ? remark : remark + "; " + more;
  }

  private void addSource(List<SourceFrame> frames) {
    ListedLine line = ListedLine.of(frames);
    if (line == null && frames.size() < 2) {
      return;
    }
    inlining.setLength(0);
    for (int i = 1; i < frames.size(); i++) {
      ListedLine caller = ListedLine.of(frames.get(i));
      inlining.append(i == 1 ? "inlined " : ", in ").append(frames.get(i - 1).function());
      if (caller != null) {
        caller.appendShortName(inlining.append(" at "));
      }
    }
    String source = line == null ? null : listing.source().get(line);
    String text =
        line == null
            ? ""
            : (source == null ? line.shortName() : line.shortName() + "  " + source).strip();
    rows.add(new Row(Kind.SOURCE, 0, null, text, inlining.toString(), 0, frames));
  }

  private String remark(int number, long instruction) {
    Block block = index.blocks.get(number);
    String remark = "";
    if (instruction == block.last()) {
      String cases = targets(": ", number, CASE);
      String pad = targets("unwinds to ", number, EXCEPTION);
      remark = joined(exitRemark(block.exit()).concat(cases), pad);
    }
    Heat heat = listing.heat();
    List<Heat.Taken> taken = heat == null ? null : heat.branches().get(instruction);
    if (taken == null) {
      return remark;
    }
    if (taken.size() == 1 && instruction == block.last() && block.exit() == Exit.BRANCH) {
      return joined(remark, "taken " + Text.grouped(taken.getFirst().count()));
    }
    return joined(
        remark,
        taken.stream()
            .map(branch -> Text.grouped(branch.count()) + " to " + branch.target())
            .collect(joining(", ")));
  }

  /** No two edges of one kind have the same target. */
  private String targets(String heading, int block, dev.footfall.inspect.Edge.Kind kind) {
    List<Edge> edges = index.blocks.get(block).edges();
    IntArrayList targets = null;
    for (int i = 0; i < edges.size(); i++) {
      if (edges.get(i).kind() == kind) {
        targets = targets == null ? new IntArrayList() : targets;
        targets.add(index.successors[block][i]);
      }
    }
    return targets == null ? "" : hottestFirst(heading, targets, kind == CASE && whole != 0);
  }

  /** The labels of some blocks after a heading, or nothing if there are none. */
  private String hottestFirst(String heading, IntArrayList blocks, boolean withShares) {
    if (blocks.isEmpty()) {
      return "";
    }
    if (blocks.size() == 1 && !withShares) {
      return heading.concat(listing.blocks().get(blocks.get(0)).label());
    }
    long[] coldness = new long[blocks.size()];
    for (int i = 0; i < coldness.length; i++) {
      coldness[i] = ~weights[blocks.get(i)];
    }
    StringBuilder text = new StringBuilder();
    for (int i : RadixOrder.of(coldness, coldness.length)) {
      int block = blocks.get(i);
      text.append(text.isEmpty() ? heading : ", ").append(listing.blocks().get(block).label());
      if (withShares && weights[block] != 0) {
        text.append(' ').append(share(weights[block], whole));
      }
    }
    return text.toString();
  }

  Arrows arrows() {
    Arrows arrows = new Arrows(rows.size());
    for (int block = 0; block < lastRows.length; block++) {
      List<Edge> edges = index.blocks.get(block).edges();
      for (int i = 0; i < edges.size(); i++) {
        if (edges.get(i).kind() == JUMP || edges.get(i).kind() == TAKEN) {
          arrows.add(lastRows[block], labelRows[index.successors[block][i]]);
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

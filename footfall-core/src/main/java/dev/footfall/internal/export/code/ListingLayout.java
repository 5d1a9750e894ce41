package dev.footfall.internal.export.code;

import static dev.footfall.inspect.Edge.Kind.CASE;
import static dev.footfall.inspect.Edge.Kind.EXCEPTION;
import static dev.footfall.inspect.Edge.Kind.JUMP;
import static dev.footfall.inspect.Edge.Kind.TAKEN;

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
import dev.footfall.internal.model.code.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The rows of a listing, which the text and the HTML writer both show. */
public final class ListingLayout {
  private static final int GAP_BYTES_SHOWN = 16;
  private static final int TARGETS_SHOWN = 12;

  public enum Kind {
    PART,
    LABEL,
    SOURCE,
    INSTRUCTION,
    GAP
  }

  /**
   * One row. Its strings are not yet escaped.
   *
   * @param address that of an instruction or a gap; else 0
   * @param weight that of an instruction or of a whole block
   */
  public record Row(
      Kind kind, long address, String bytes, String text, String remark, long weight) {}

  public final List<Row> rows = new ArrayList<>();

  private final Listing listing;

  private final Map<Long, String> labels = new HashMap<>();
  private final Map<Long, Integer> rowOfInstruction = new HashMap<>();
  private final Map<Long, Loop> loopsByHeader = new HashMap<>();
  private final Deque<Gap> gaps;
  private List<SourceFrame> shown = List.of();

  public ListingLayout(Listing listing) {
    this.listing = listing;

    gaps = new ArrayDeque<>(listing.graph().gaps());
    listing.blocks().forEach(block -> labels.put(block.block().address(), block.label()));
    listing.graph().loops().forEach(loop -> loopsByHeader.put(loop.header(), loop));
    for (CodePart part : listing.graph().parts()) {
      addPart(part);
    }
  }

  /** Draws the arrows of the jumps, as a margin for each row. */
  public List<String> margins() {
    return arrows().draw(rows.size());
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
        .limit(TARGETS_SHOWN)
        .forEach(other -> lines.add("also matches: " + other.describe()));
    if (listing.others().size() > TARGETS_SHOWN) {
      lines.add("and " + (listing.others().size() - TARGETS_SHOWN) + " more");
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
          new Row(
              Kind.PART,
              0,
              "",
              part.name(),
              "split-off part, " + Text.count(part.size(), "byte"),
              0));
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
      rows.add(new Row(Kind.GAP, gap.address(), "", "", remark, 0));
    }
  }

  private void addBlock(ListedBlock listed) {
    Block block = listed.block();
    Loop loop = loopsByHeader.get(block.address());
    String remark =
        loop == null
            ? ""
            : "loop of "
                + Text.count(loop.blocks().size(), "block")
                + (loop.depth() > 1 ? ", depth " + loop.depth() : "");
    rows.add(
        new Row(
            Kind.LABEL,
            0,
            "",
            listed.label(),
            listed.instructions().isEmpty() ? exitRemark(block.exit()) : remark,
            listing.weightOf(listed)));

    for (Instruction instruction : listed.instructions()) {
      if (!instruction.frames().equals(shown)) {
        shown = instruction.frames();
        addSource(shown);
      }
      long address = instruction.address();
      Heat heat = listing.heat();
      rowOfInstruction.put(address, rows.size());
      rows.add(
          new Row(
              Kind.INSTRUCTION,
              address,
              instruction.bytes(),
              instruction.text(),
              remark(block, address),
              heat == null ? 0 : heat.weightAt(address)));
    }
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
    rows.add(new Row(Kind.SOURCE, 0, "", text, inlining.toString(), 0));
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
          abridged(
              taken.stream()
                  .map(branch -> Text.grouped(branch.count()) + " to " + branch.target())
                  .toList()));
    }
    remarks.removeIf(String::isEmpty);
    return String.join("; ", remarks);
  }

  private String targets(Block block, dev.footfall.inspect.Edge.Kind kind) {
    List<String> targets = new ArrayList<>();
    for (Edge edge : block.edges()) {
      if (edge.kind() == kind) {
        targets.add(labels.getOrDefault(edge.target(), ""));
      }
    }
    return targets.isEmpty() ? "" : abridged(targets);
  }

  private static String abridged(List<String> items) {
    String first = String.join(", ", items.subList(0, Math.min(items.size(), TARGETS_SHOWN)));
    return items.size() > TARGETS_SHOWN
        ? first + " and " + (items.size() - TARGETS_SHOWN) + " more"
        : first;
  }

  private Arrows arrows() {
    Arrows arrows = new Arrows();
    for (Block block : listing.graph().blocks()) {
      for (Edge edge : block.edges()) {
        Integer from = rowOfInstruction.get(block.last());
        Integer to = rowOfInstruction.get(edge.target());
        if ((edge.kind() == JUMP || edge.kind() == TAKEN) && from != null && to != null) {
          arrows.add(from, to);
        }
      }
    }
    return arrows;
  }

  /** A weight as a share of the function's, or nothing if it is 0. */
  static String share(long weight, long total) {
    return weight == 0 ? "" : Text.percent(weight, total);
  }

  /** How often the branch records show a row's instruction running, or nothing. */
  static String executions(Row row, Heat heat) {
    Long count = row.kind == Kind.INSTRUCTION ? heat.executions().get(row.address) : null;
    return count == null ? "" : Text.grouped(count);
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.DieWalker;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.probe.fetch.Point.Stage;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a source line starts. A line's code comes in several pieces, and in several copies if
 * it was inlined or unrolled. Each copy needs a probe, but only at the piece that runs first.
 */
final class SourceLines {
  private final ProbedCode code;
  private final Scopes scopes;
  private final String file;
  private final int line;
  private final Map<String, Boolean> isWanted = new HashMap<>();
  private final Set<String> paths = new TreeSet<>();
  private final NavigableSet<Integer> linesWithCode = new TreeSet<>();
  private final List<Spot> spots = new ArrayList<>();

  private record Walk(long block, boolean isInLine) {}

  private SourceLines(ProbedCode code, Scopes scopes, String file, int line) {
    this.code = code;
    this.scopes = scopes;
    this.file = normal(file);
    this.line = line;
  }

  static List<Spot> find(ProbedCode code, Scopes scopes, String file, int line) {
    SourceLines search = new SourceLines(code, scopes, file, line);
    code.units().forEach(search::readUnit);
    if (search.paths.size() > 1) {
      throw code.failure(file + " is ambiguous: " + String.join(", ", search.paths));
    }
    if (search.spots.isEmpty()) {
      throw search.notFound();
    }
    return search.spots;
  }

  private void readUnit(Unit unit) {
    LineTable lines = unit.lines();
    List<Integer> rows = new ArrayList<>();
    NavigableSet<Long> otherStatements = new TreeSet<>();
    boolean hasNonStatements = false;
    boolean hasFile = false;
    for (int row = 0; row < lines.size(); row++) {
      String path = lines.file(row);
      hasNonStatements |= !lines.isStatement(row);
      if (lines.isStatement(row) && path != null && isWanted.computeIfAbsent(path, this::matches)) {
        hasFile = true;
        linesWithCode.add(lines.line(row));
        if (lines.line(row) == line) {
          rows.add(row);
          paths.add(normal(path));
        } else {
          otherStatements.add(lines.address(row));
        }
      }
    }
    // Optimizing, GCC marks the start of every statement, and nothing else. Others mark each piece.
    boolean marksStarts = hasNonStatements && Unrolling.isFromGcc(unit);
    Use use = !marksStarts && mayBeUnrolled(lines, rows) ? Use.SOME_COPIES : Use.HIT;
    if (marksStarts) {
      int first = rows.stream().mapToInt(lines::column).min().orElse(0);
      rows.removeIf(row -> lines.column(row) != first);
    } else {
      otherStatements.clear();
    }
    List<Long> pieces = new ArrayList<>(rows.stream().map(lines::address).toList());
    if (hasFile && (!marksStarts || pieces.isEmpty())) {
      addInlinedCalls(unit, pieces);
    }
    for (NavigableMap<Long, List<Die>> copy : byCopy(pieces)) {
      for (long address : firstPieces(copy.navigableKeySet(), otherStatements)) {
        Stage stage = code.startsFunction(address) ? Stage.ENTRY : Stage.BODY;
        spots.add(
            Spot.of(
                    address,
                    Spot.Kind.LINE,
                    stage,
                    code.functionName(address),
                    copy.getOrDefault(address, List.of()))
                .usedAs(use));
      }
    }
  }

  private boolean mayBeUnrolled(LineTable lines, List<Integer> rows) {
    boolean mayBe = false;
    for (List<Integer> alike :
        rows.stream().collect(Collectors.groupingBy(lines::column)).values()) {
      for (NavigableMap<Long, List<Die>> copy :
          byCopy(alike.stream().map(lines::address).toList())) {
        mayBe |=
            Unrolling.warnIfLikely(code, file + ":" + line, copy.keySet(), _ -> false)
                || Unrolling.repeatsInBlock(code, scopes, copy.navigableKeySet());
      }
    }
    return mayBe;
  }

  /** The code of an inlined call has the callee's lines, and may be all that the line has. */
  private void addInlinedCalls(Unit unit, List<Long> pieces) {
    for (DieWalker walker = unit.walk(); walker.nextInOutline(); ) {
      Die call = walker.tag() == Tag.INLINED_SUBROUTINE ? walker.die() : null;
      if (call != null && call.number(Attribute.CALL_LINE, 0) == line) {
        String path = unit.lines().path(call.number(Attribute.CALL_FILE, -1));
        if (path != null && matches(path)) {
          pieces.addAll(InlinedCalls.entries(call));
        }
      }
    }
  }

  /** The pieces' addresses with their scopes, apart for each function and each inlined copy. */
  private List<NavigableMap<Long, List<Die>>> byCopy(List<Long> pieces) {
    Map<List<Long>, NavigableMap<Long, List<Die>>> copies = new LinkedHashMap<>();
    for (long address : pieces) {
      List<Die> around = scopes.at(address, call -> call.number(Attribute.CALL_LINE, 0) != line);
      long owner =
          around.stream()
              .filter(scope -> scope.tag() != Tag.LEXICAL_BLOCK)
              .mapToLong(Die::offset)
              .reduce(0, (_, inner) -> inner);
      Function function = code.space.functionAt(address);
      if (function != null) {
        copies
            .computeIfAbsent(
                List.of(owner, owner == 0 ? function.address() : 0), _ -> new TreeMap<>())
            .put(address, around);
      }
    }
    return List.copyOf(copies.values());
  }

  /**
   * The pieces that control can come to without having been in the line since another statement.
   */
  private Set<Long> firstPieces(NavigableSet<Long> pieces, NavigableSet<Long> otherStatements) {
    ControlFlowGraph graph = pieces.size() == 1 ? null : graphOfWhole(pieces);
    if (graph == null) {
      return pieces;
    }
    Map<Long, Block> blocks = new HashMap<>();
    graph.blocks().forEach(block -> blocks.put(block.address(), block));
    Set<Long> first = new TreeSet<>();
    Set<Walk> seen = new HashSet<>();
    Deque<Walk> pending =
        new ArrayDeque<>(List.of(new Walk(graph.parts().getFirst().address(), false)));
    while (!pending.isEmpty()) {
      Walk walk = pending.pop();
      Block block = blocks.get(walk.block);
      if (block != null && seen.add(walk)) {
        boolean isInLine = walk.isInLine;
        long last = block.address();
        for (long piece : pieces.subSet(block.address(), block.end())) {
          if (!isInLine || !otherStatements.subSet(last, true, piece, true).isEmpty()) {
            first.add(piece);
          }
          isInLine = true;
          last = piece;
        }
        boolean staysInLine = isInLine && otherStatements.subSet(last, block.end()).isEmpty();
        block.edges().forEach(edge -> pending.push(new Walk(edge.target(), staysInLine)));
      }
    }
    return first.isEmpty() ? Set.of(pieces.getFirst()) : first;
  }

  /** A piece may lie in a part that was split off, whose graph does not hold the others. */
  private @Nullable ControlFlowGraph graphOfWhole(Set<Long> pieces) {
    ControlFlowGraph best = null;
    for (long piece : pieces) {
      ControlFlowGraph graph = code.graphAround(piece);
      best =
          graph != null && (best == null || graph.parts().size() > best.parts().size())
              ? graph
              : best;
    }
    return best;
  }

  private boolean matches(String path) {
    String whole = normal(path);
    return whole.equals(file) || whole.endsWith("/" + file);
  }

  private static String normal(String path) {
    try {
      return new URI(null, null, path, null).normalize().getSchemeSpecificPart();
    } catch (URISyntaxException e) {
      return path;
    }
  }

  private FootfallException notFound() {
    if (code.binary.dwarf() == null) {
      return code.failure(
          "has no debug information, which "
              + file
              + ":"
              + line
              + " needs; build it with -g, or use --symbol-dir");
    }
    if (linesWithCode.isEmpty()) {
      return code.failure("has no code from a source file named " + file);
    }
    List<String> nearest = new ArrayList<>();
    for (Integer near : new Integer[] {linesWithCode.lower(line), linesWithCode.higher(line)}) {
      if (near != null && near != 0) {
        nearest.add(file + ":" + near);
      }
    }
    return code.failure(
        file
            + ":"
            + line
            + " has no code; the nearest lines with some are "
            + String.join(" and ", nearest));
  }
}

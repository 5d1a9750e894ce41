package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.AddressRange;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.dwarf.Op;
import dev.footfall.internal.dwarf.Tag;
import dev.footfall.internal.dwarf.Unit;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Loop;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/**
 * Finds code that may have been duplicated. Only GCC marks the copies of a statement in an unrolled
 * loop; from other compilers they look like the pieces of one copy.
 */
final class Unrolling {
  /** Attributes that a compiler gives only to the functions that it has optimized. */
  private static final int CALL_ALL_CALLS = 0x7a;

  private static final int GNU_ALL_CALL_SITES = 0x2117;

  private static final int MAX_INSTRUCTIONS = 512;

  private Unrolling() {}

  /**
   * Warns if several pieces lie in a loop, and returns whether it did.
   *
   * @param isOwn whether an instruction belongs to what is probed, as all of its own loops do
   */
  static boolean warnIfLikely(
      ProbedCode code, String what, Collection<Long> pieces, LongPredicate isOwn) {
    ControlFlowGraph graph = pieces.size() < 2 ? null : code.graphAround(pieces.iterator().next());
    if (graph == null) {
      return false;
    }
    long inLoops = 0;
    for (Loop loop : graph.loops()) {
      List<Block> blocks =
          graph.blocks().stream()
              .filter(block -> Collections.binarySearch(loop.blocks(), block.address()) >= 0)
              .toList();
      if (loop.depth() == 1 && !blocks.stream().allMatch(block -> isOwn.test(block.last()))) {
        inLoops +=
            pieces.stream()
                .filter(piece ->
                    blocks.stream()
                        .anyMatch(block -> piece >= block.address() && piece < block.end()))
                .count();
      }
    }
    if (inLoops > 1) {
      code.warn(
          what
              + ": has several pieces in a loop; if that was unrolled, only one copy is counted (-fno-unroll-loops prevents it)");
    }
    return inLoops > 1;
  }

  /**
   * Whether an optimized function comes back to one place in the source within a block, as it does
   * where a loop was unrolled until nothing was left of it.
   *
   * @param alike the addresses of rows that have the same line and column
   */
  static boolean repeatsInBlock(ProbedCode code, Scopes scopes, NavigableSet<Long> alike) {
    ControlFlowGraph graph = alike.size() < 2 ? null : code.graphAround(alike.getFirst());
    return graph != null
        && scopes.ofFunctionAt(alike.getFirst()).stream()
            .anyMatch(function -> function.has(CALL_ALL_CALLS) || function.has(GNU_ALL_CALL_SITES))
        && graph.blocks().stream()
            .anyMatch(block -> alike.subSet(block.address(), block.end()).size() > 1);
  }

  /** The same for the place at which an inlined call is entered. */
  static boolean repeatsInBlock(ProbedCode code, Scopes scopes, Die call, long entry) {
    LineTable lines = call.unit().lines();
    int first = lines.rowAt(entry);
    NavigableSet<Long> alike = new TreeSet<>();
    for (AddressRange range : first < 0 ? List.<AddressRange>of() : call.ranges()) {
      for (int row = lines.rowAt(range.end() - 1);
          row >= 0 && range.contains(lines.address(row));
          row--) {
        if (lines.line(row) == lines.line(first) && lines.column(row) == lines.column(first)) {
          alike.add(lines.address(row));
        }
      }
    }
    return repeatsInBlock(code, scopes, alike);
  }

  /** Whether one pass through the block of a line or an inlined call may be several turns. */
  static boolean doesSeveralTurns(ProbedCode code, Scopes scopes, Spot spot, Block block) {
    boolean isLoop = block.edges().stream().anyMatch(edge -> edge.target() == block.address());
    List<Long> addresses = new ArrayList<>();
    for (long at = block.address();
        at < block.end() && addresses.size() < MAX_INSTRUCTIONS;
        at = code.after(at)) {
      if (isLoop && Opcodes.isVectorAccess(code.isa(), code.binary.elf().contentAt(at))) {
        return true;
      }
      addresses.add(at);
    }
    Unit unit = code.unitAt(spot.address());
    return unit != null
        && !isFromGcc(unit)
        && scopes.at(spot.address(), _ -> true).stream()
            .flatMap(scope -> scope.children().stream())
            .anyMatch(variable -> countsUp(variable, addresses));
  }

  static boolean isFromGcc(Unit unit) {
    return String.valueOf(unit.root().string(Attribute.PRODUCER)).startsWith("GNU");
  }

  /** In each copy of an unrolled loop, its counter is described by another formula. */
  private static boolean countsUp(Die variable, List<Long> addresses) {
    Set<ByteBuffer> formulas = new HashSet<>();
    for (long address : variable.tag() == Tag.VARIABLE ? addresses : List.<Long>of()) {
      Bytes location = variable.locationAt(Attribute.LOCATION, address);
      if (location != null
          && location.size() > 0
          && location.u8(location.size() - 1) == Op.STACK_VALUE) {
        formulas.add(ByteBuffer.wrap(new ByteSink().bytes(location).toArray()));
      }
    }
    return formulas.size() > 1;
  }
}

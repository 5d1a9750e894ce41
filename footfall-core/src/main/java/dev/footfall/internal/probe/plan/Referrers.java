package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Call;
import dev.footfall.internal.model.code.ControlFlowGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the branches that lead to some code without building every function's graph: it looks for
 * bytes that could be such a branch, and asks only the graphs around those.
 */
final class Referrers {
  /** Hand-written functions share code through local labels, and so within one source file. */
  private static final int NEIGHBOURHOOD = 8 << 10;

  private static final int LONGEST_BRANCH = 6;
  private static final long NOWHERE = -1;

  private final ProbedCode code;

  Referrers(ProbedCode code) {
    this.code = code;
  }

  /** The direct calls of some functions. */
  List<Call> callsOf(Set<Long> functions) {
    List<Call> calls = new ArrayList<>();
    for (Segment segment : code.binary.elf().segments()) {
      if (segment.isLoad() && segment.isExecutable()) {
        Bytes bytes = code.binary.elf().contentAt(segment.address());
        for (long at = 0; at + LONGEST_BRANCH <= bytes.size(); at++) {
          long site = segment.address() + at;
          long target = callTarget(bytes, at, site);
          if (target != NOWHERE && functions.contains(target)) {
            callsAround(site).stream()
                .filter(call -> call.site() == site && !call.tail())
                .forEach(calls::add);
          }
        }
      }
    }
    return calls;
  }

  /** Whether another x86 function jumps to an address after {@code entry}, up to {@code last}. */
  boolean isJumpedInto(long entry, long last) {
    for (Segment segment : code.binary.elf().segments()) {
      long start = Math.max(segment.address(), entry - NEIGHBOURHOOD);
      if (segment.isLoad() && start <= entry && entry - segment.address() < segment.fileSize()) {
        Bytes bytes = code.binary.elf().contentAt(start);
        long size = Math.min(bytes.size(), 2L * NEIGHBOURHOOD);
        for (long at = 0; at + LONGEST_BRANCH <= size; at++) {
          long target = jumpTarget(bytes, at, start + at);
          if (target > entry
              && target <= last
              && callsAround(start + at).stream().anyMatch(call -> call.target() == target)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private List<Call> callsAround(long address) {
    ControlFlowGraph graph = code.graphAround(address);
    return graph == null ? List.of() : graph.calls();
  }

  private long callTarget(Bytes bytes, long at, long site) {
    if (code.isa() == Isa.AARCH64) {
      boolean isCall = site % Integer.BYTES == 0 && bytes.i32(at) >>> 26 == 0x25;
      return isCall ? site + (bytes.i32(at) << 6 >> 4) : NOWHERE;
    }
    return bytes.u8(at) == 0xe8 ? site + 5 + bytes.i32(at + 1) : NOWHERE;
  }

  private static long jumpTarget(Bytes bytes, long at, long site) {
    int opcode = bytes.u8(at);
    if (opcode == 0xeb || (opcode & 0xf0) == 0x70) {
      return site + 2 + (byte) bytes.u8(at + 1);
    }
    if (opcode == 0x0f && (bytes.u8(at + 1) & 0xf0) == 0x80) {
      return site + 6 + bytes.i32(at + 2);
    }
    return opcode == 0xe9 ? site + 5 + bytes.i32(at + 1) : NOWHERE;
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.model.code.ControlFlowGraph;
import dev.footfall.internal.model.code.Gap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells where a breakpoint can go. The kernel checks little, and fails late and silently. */
final class Instructions {
  private static final int LOCK = 0xf0;
  private static final int[] SEGMENT_PREFIXES = {0x26, 0x2e, 0x36, 0x3e};
  private static final int[] HARMLESS_PREFIXES = {0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3};
  private static final int[] VECTOR_PREFIXES = {0x62, 0xc4, 0xc5};
  private static final int ARM_EXCLUSIVE_MASK = 0x3f800000;
  private static final int ARM_EXCLUSIVE = 0x08000000;

  private final ProbedCode code;
  private final InstructionDecoder decoder;

  Instructions(ProbedCode code) {
    this.code = code;
    decoder = code.isa().newDecoder();
  }

  /** Fails unless an instruction starts at an address: a breakpoint inside one would corrupt it. */
  void requireStart(long address) {
    Mapping mapping = code.space.mappingAt(address);
    if (mapping == null || !mapping.executable()) {
      throw code.failure(
          "has no code at " + Text.hex(address) + "; give an address as objdump shows it");
    }
    long at = knownStartBefore(address);
    long previous = at;
    while (at < address) {
      if (code.binary.elf().contentAt(at).size() == 0) {
        throw code.failure("the code before " + Text.hex(address) + " is not in the file");
      }
      previous = at;
      at += Math.max(1, lengthAt(at));
    }
    if (at != address) {
      throw code.failure(
          code.describe(address)
              + " is inside an instruction; the nearest start at "
              + code.describe(previous)
              + " and "
              + code.describe(at));
    }
  }

  /** Why the kernel cannot probe an instruction, or null if it can. */
  @Nullable String obstacle(long address) {
    Flow flow = flowAt(address);
    if (!flow.isInstruction()) {
      return flow.problem();
    }
    if (flow == Flow.BREAKPOINT || flow == Flow.HALT || flow == Flow.TRAP) {
      return "a trap";
    }
    Bytes bytes = code.binary.elf().contentAt(address);
    if (code.isa() == Isa.AARCH64) {
      return (bytes.i32(0) & ARM_EXCLUSIVE_MASK) == ARM_EXCLUSIVE
          ? "an exclusive access"
          : flow == Flow.FAR_CALL ? "a system call" : null;
    }
    int at = 0;
    while (isAmong(bytes.u8(at), HARMLESS_PREFIXES)) {
      at++;
    }
    if (bytes.u8(at) == LOCK || isAmong(bytes.u8(at), SEGMENT_PREFIXES)) {
      return "an instruction with a lock or segment prefix";
    }
    // The kernel takes these for the old instructions with the same opcode, and may emulate those.
    return isAmong(bytes.u8(at), VECTOR_PREFIXES) ? "an AVX instruction" : null;
  }

  /** The first instruction that can be probed and runs exactly as often as this one, or -1. */
  long probeableFrom(long address) {
    long at = address;
    Block block = obstacle(address) == null ? null : blockAround(address);
    while (block != null && at < block.last() && obstacle(at) != null && flowAt(at) == Flow.PLAIN) {
      at += decoder.length();
    }
    return obstacle(at) == null ? at : -1;
  }

  @Nullable Block blockAround(long address) {
    ControlFlowGraph graph = code.graphAround(address);
    return graph == null
        ? null
        : graph.blocks().stream()
            .filter(block -> address >= block.address() && address < block.end())
            .findFirst()
            .orElse(null);
  }

  private long knownStartBefore(long address) {
    if (code.isa() == Isa.AARCH64) {
      return address & -Integer.BYTES;
    }
    Block block = blockAround(address);
    if (block != null) {
      return block.address();
    }
    ControlFlowGraph graph = code.graphAround(address);
    for (Gap gap : graph == null ? List.<Gap>of() : graph.gaps()) {
      if (address >= gap.address() && address < gap.address() + gap.size()) {
        if (gap.kind() == Gap.Kind.JUMP_TABLE) {
          throw code.failure(code.describe(address) + " is in a jump table");
        }
        return gap.address();
      }
    }
    for (Section section : code.binary.elf().sections()) {
      if (section.isExecutable() && section.contains(address)) {
        return section.address();
      }
    }
    throw code.failure("nothing says whether an instruction starts at " + Text.hex(address));
  }

  private int lengthAt(long address) {
    return flowAt(address).isInstruction() ? decoder.length() : 0;
  }

  private Flow flowAt(long address) {
    return decoder.decode(code.binary.elf().contentAt(address), 0, address);
  }

  private static boolean isAmong(int value, int[] values) {
    for (int each : values) {
      if (each == value) {
        return true;
      }
    }
    return false;
  }
}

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
import dev.footfall.internal.probe.fetch.SignedReturn;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells where a breakpoint can go. The kernel checks little, and fails late and silently. */
final class Instructions {
  private static final int LOCK = 0xf0;
  private static final int[] SEGMENT_PREFIXES = {0x26, 0x2e, 0x36, 0x3e};
  private static final int[] HARMLESS_PREFIXES = {0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3};
  private static final int[] VECTOR_PREFIXES = {0x62, 0xc4, 0xc5};

  /** Those that the kernel steps: nop, xpaclri, the ones that sign, and bti. */
  private static final Set<Integer> ARM_HINTS = Set.of(0, 7, 8, 10, 24, 25, 26, 27, 32, 34, 36, 38);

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
      return flow == Flow.FAR_CALL ? "a system call" : obstacleOnAarch64(bytes.i32(0));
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

  private static @Nullable String obstacleOnAarch64(int word) {
    if ((word & 0x3f800000) == 0x08000000) {
      return "an exclusive access";
    } else if ((word & 0xfe000800) == 0xd6000800 || (word & 0xffc0001f) == 0x5500001f) {
      return "a branch that authenticates its target";
    } else if ((word & 0xfffff01f) == 0xd503201f) {
      return ARM_HINTS.contains(word >>> 5 & 0x7f) ? null : "a hint, such as autiasp or yield";
    } else if ((word & 0xfff00000) == 0xd5100000 || (word & 0xfff8f01f) == 0xd500401f) {
      return "a write to a system register";
    }
    return (word & 0xfb200c00) == 0x19000400 ? "a part of a memory copy" : null;
  }

  /** Where to probe a return: there, or before one that authenticates and is not branched to. */
  long placeOfReturn(long address) {
    if (code.isa() != Isa.AARCH64
        || !SignedReturn.is(code.binary.elf().contentAt(address).i32(0))) {
      return address;
    }
    Block block = blockAround(address);
    long before = address - Integer.BYTES;
    return block != null && block.address() <= before && flowAt(before) == Flow.PLAIN
        ? before
        : address;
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

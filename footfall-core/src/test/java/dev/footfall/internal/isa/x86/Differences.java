package dev.footfall.internal.isa.x86;

import java.util.ArrayList;
import java.util.List;

/** Lists what the interpreter claims to know and the real processor contradicts. */
final class Differences {
  private static final int FLAGS = Flags.STATUS | Flags.DIRECTION;

  private final Cpu real = new Cpu();
  private final long[] page = new long[Memory.PAGE_WORDS];
  private final List<String> found = new ArrayList<>();

  List<String> inRegisters(Cpu claimed, SavedRegisters registers) {
    found.clear();
    registers.restore(real);
    compare("rip", 0, claimed.rip, real.rip, -1);
    compare("flags", 0, claimed.flags, real.flags, FLAGS & ~claimed.unknownFlags);
    for (int i = 0; i < Cpu.GENERAL_COUNT; i++) {
      compare("general", i, claimed.generals[i], real.generals[i], ~claimed.unknownGenerals[i]);
    }
    for (int i = 0; i < Cpu.MASK_COUNT; i++) {
      compare("mask", i, claimed.masks[i], real.masks[i], Bits.allIf(!claimed.unknownMasks[i]));
    }
    for (int i = 0; i < VectorUnit.COUNT; i++) {
      for (int word = 0; word < Lanes.WORDS; word++) {
        long unknownBytes = claimed.vectors.unknown[i] >>> (word * Long.BYTES);
        long known = ~(Long.expand(unknownBytes, 0x0101_0101_0101_0101L) * 0xff);
        long value = claimed.vectors.values[i].words[word];
        compare(
            "vector word",
            i * Lanes.WORDS + word,
            value,
            real.vectors.values[i].words[word],
            known);
      }
    }
    claimed.inDoubt = false;
    int mxcsr = claimed.floats.mxcsr();
    compare("mxcsr", 0, mxcsr, real.floats.mxcsr(), Bits.allIf(!claimed.inDoubt));
    return found;
  }

  List<String> inMemory(Cpu claimed, PageSource memory) {
    found.clear();
    for (Memory.Page copy : claimed.memory.copies()) {
      memory.copyPage(copy.address, page);
      for (int i = 0; i < page.length; i++) {
        compare("memory", copy.address + 8L * i, copy.words[i], page[i], ~copy.unknown[i]);
      }
    }
    return found;
  }

  private void compare(String what, long index, long claimed, long actual, long known) {
    if (((claimed ^ actual) & known) != 0) {
      found.add("%s %x is %x, not %x".formatted(what, index, actual & known, claimed & known));
    }
  }
}

package dev.footfall.internal.isa.x86;

import java.nio.LongBuffer;

/** Finds out what a stopped thread will do next, without running it. Not thread-safe. */
public final class Interpreter {
  private static final long JUMP_TO_ITSELF = 0xfeeb;

  private final Cpu cpu = new Cpu();

  /**
   * Interprets until {@code branchLimit} branches were taken or something ends the burst.
   *
   * @param code that of the thread's process
   * @return valid until the next call
   */
  public Burst lookAhead(SavedRegisters start, PageSource pages, CodeCache code, int branchLimit) {
    begin(start, pages, code);
    Burst burst = cpu.burst;
    long instruction = 0;
    long stackPointer = 0;
    try {
      while (burst.branchCount() < branchLimit) {
        instruction = cpu.rip;
        stackPointer = cpu.generals[Cpu.RSP];
        step(code);
      }
    } catch (Halt halt) {
      burst.end(halt.ending());
      // The instruction may be half done, and the stack must be one that can be unwound.
      cpu.rip = instruction;
      cpu.generals[Cpu.RSP] = stackPointer;
    }
    return burst;
  }

  /** The {@code user_regs_struct} at the end of the latest burst, given that at its start. */
  public long[] generalRegisters(long[] atStart) {
    long[] atEnd = atStart.clone();
    for (int i = 0; i < Cpu.GENERAL_COUNT; i++) {
      atEnd[SavedRegisters.GENERAL_SLOTS[i]] = cpu.generals[i];
    }
    atEnd[SavedRegisters.RIP] = cpu.rip;
    return atEnd;
  }

  /** Brings a copy of the words from an aligned address on to the end of the latest burst. */
  public void applyStores(long address, LongBuffer words) {
    for (Memory.Page page : cpu.memory.copies()) {
      long offset = (page.address - address) / Long.BYTES;
      long from = Math.max(0, offset);
      long to = Math.min(words.capacity(), offset + Memory.PAGE_WORDS);
      if (from < to) {
        words.put((int) from, page.words, (int) (from - offset), (int) (to - from));
      }
    }
  }

  /** Loads the decoder's tables, which takes as long as dozens of bursts. */
  public void warmUp() {
    PageSource endlessLoop =
        (_, words) -> {
          words[0] = JUMP_TO_ITSELF;
          return true;
        };
    SavedRegisters zeros =
        new SavedRegisters(
            new long[SavedRegisters.GENERAL_WORDS], new long[SavedRegisters.COMPONENTS_IN_USE]);
    lookAhead(zeros, endlessLoop, new CodeCache(), 1);
  }

  void begin(SavedRegisters start, PageSource pages, CodeCache code) {
    start.restore(cpu);
    cpu.memory.reset(pages);
    cpu.burst.clear();
    code.leavePage();
  }

  void step(CodeCache code) {
    code.at(cpu.rip, cpu.memory).run(cpu);
  }

  Cpu cpu() {
    return cpu;
  }
}

package dev.footfall.internal.isa.x86;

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
    try {
      while (burst.branchCount() < branchLimit) {
        step(code);
      }
    } catch (Halt halt) {
      burst.end(halt.ending());
    }
    return burst;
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

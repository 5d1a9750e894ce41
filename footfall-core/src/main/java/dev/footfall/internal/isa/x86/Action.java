package dev.footfall.internal.isa.x86;

/** What one instruction does. The instruction pointer is already at the next one. */
@FunctionalInterface
interface Action {
  void run(Cpu cpu);
}

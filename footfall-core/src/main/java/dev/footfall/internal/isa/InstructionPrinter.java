package dev.footfall.internal.isa;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Spells instructions as assembly. Not thread-safe. */
public sealed interface InstructionPrinter extends AutoCloseable
    permits X86Printer, Aarch64Printer {
  /**
   * The text of the instruction at {@code code[offset]}, or {@code (bad)}.
   *
   * @param address where that instruction runs
   * @param names gives the name of a branch target or of other addressed memory, or null
   */
  String print(
      byte[] code, int offset, int limit, long address, LongFunction<@Nullable String> names);

  /** What this printer lacks and the cure, or null if it spells every instruction. */
  @Nullable String limitation();

  @Override
  void close();
}

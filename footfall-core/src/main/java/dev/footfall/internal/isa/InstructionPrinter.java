package dev.footfall.internal.isa;

import org.jspecify.annotations.Nullable;

/** Spells instructions as assembly. Only for the thread that made it. */
public sealed interface InstructionPrinter permits X86Printer, Aarch64Printer {
  /** Names what an instruction refers to, or gives null. */
  interface Names {
    /** For a branch target, or other memory whose address is relative to the instruction. */
    @Nullable String of(long address);

    /** For a number that may be an address. */
    default @Nullable String ofConstant(long address) {
      return of(address);
    }
  }

  /**
   * The text of the instruction at {@code code[offset]}, or {@code (bad)}.
   *
   * @param address where that instruction runs
   */
  String print(byte[] code, int offset, int limit, long address, Names names);

  /** What this printer lacks and the cure, or null if it spells every instruction. */
  @Nullable String limitation();

  /** As in objdump, a name follows its address in angle brackets. */
  static String named(String text, @Nullable String name) {
    return name == null ? text : text + " <" + name + ">";
  }
}

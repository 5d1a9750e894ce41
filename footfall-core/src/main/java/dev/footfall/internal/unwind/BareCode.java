package dev.footfall.internal.unwind;

import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.symbols.PltStubs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules for code that has no call-frame information, from what its instructions are. */
abstract sealed class BareCode permits X86BareCode, Aarch64BareCode {
  /** How long a program's or the loader's entry code may be. */
  private static final int ENTRY_CODE_SIZE = 96;

  private final byte[] sigreturn;
  private final int systemCallSize;
  private final FrameRule signalFrame;

  /**
   * @param sigreturn the trampoline that calls rt_sigreturn, in hexadecimal
   * @param context where the kernel's signal frame has the interrupted registers
   * @param contextOrder those registers, by DWARF's numbers
   */
  BareCode(Abi abi, String sigreturn, int systemCallSize, int context, int[] contextOrder) {
    this.sigreturn = code(sigreturn);
    this.systemCallSize = systemCallSize;
    List<Row.Column> saved = new ArrayList<>();
    for (int i = 0; i < contextOrder.length; i++) {
      saved.add(new Row.Column(contextOrder[i], new Rule.SavedAt(context + (long) i * Long.BYTES)));
    }
    Row row = new Row(0, new Rule.RegisterPlus(abi.sp, 0), saved);
    signalFrame = FrameRule.of(abi, row, abi.pc, true);
  }

  /** The frame pointer's rule, but for the instructions before it is set and after it is popped. */
  abstract FrameRule interruptedAt(CodeObject object, long offset);

  /** The rule of a frame that waits in a call. */
  abstract FrameRule returningTo(CodeObject object, long offset);

  /** The rule at an offset of a section of PLT stubs. */
  abstract FrameRule inStubs(Section section, long offset);

  /** Whether the tables that describe a signal trampoline can be believed. */
  abstract boolean describesSignalReturn();

  /** The rule of the trampoline that a signal handler returns to, if that is at the offset. */
  final @Nullable FrameRule signalReturn(CodeObject object, long offset) {
    return startsWith(object, offset, sigreturn) ? signalFrame : null;
  }

  /** The same rule, at the trampoline's system call or in it. Tables end before that is over. */
  final @Nullable FrameRule withinSignalReturn(CodeObject object, long offset) {
    long start = offset - sigreturn.length;
    if (start < 0) {
      return null;
    }
    FrameRule inCall = signalReturn(object, start);
    return inCall != null ? inCall : signalReturn(object, start + systemCallSize);
  }

  /** The rule of a PLT stub or of the entry point, if one is at the link-time address. */
  final @Nullable FrameRule linkerCode(ElfFile elf, long address) {
    for (Section section : elf.sections()) {
      if (section.contains(address) && PltStubs.holdsStubs(section)) {
        return inStubs(section, address - section.address());
      }
    }
    boolean atEntry = Long.compareUnsigned(address - elf.entry(), ENTRY_CODE_SIZE) < 0;
    return atEntry && elf.entry() != 0 ? FrameRule.Fixed.OUTERMOST : null;
  }

  static boolean startsFunction(CodeObject object, long offset) {
    CodeObject.Extent function = object.functionAt(offset);
    return function != null && function.offset() == offset;
  }

  static boolean startsWith(CodeObject object, long offset, byte[] expected) {
    byte[] actual = new byte[expected.length];
    return object.read(offset, actual, 0, actual.length) == actual.length
        && Arrays.equals(actual, expected);
  }

  static byte[] code(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}

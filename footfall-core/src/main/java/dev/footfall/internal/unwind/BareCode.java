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
final class BareCode {
  private static final int WORD = Long.BYTES;

  /** {@code mov $15,%rax; syscall} and {@code mov x8,#139; svc 0}: rt_sigreturn. */
  private static final byte[] X86_SIGRETURN = code("48c7c00f0000000f05");

  private static final byte[] AARCH64_SIGRETURN = code("681180d2010000d4");

  /** Where the kernel's signal frame has the interrupted registers, and on x86-64 their order. */
  private static final int X86_CONTEXT = 40;

  private static final int[] X86_CONTEXT_ORDER = {
    8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16
  };
  private static final int AARCH64_CONTEXT = 312;

  /**
   * {@code ret}; and with and without {@code endbr64}, {@code push %rbp; mov %rsp,%rbp} and the
   * trampoline {@code sub $8,%rsp; call *%rcx; add $8,%rsp; ret}, which gives a script's function a
   * native frame.
   */
  private static final List<byte[]> X86_FRAMELESS =
      List.of(
          code("c3"),
          code("554889e5"),
          code("f30f1efa554889e5"),
          code("4883ec08ffd14883c408c3"),
          code("f30f1efa4883ec08ffd14883c408c3"));

  /** The rest of that trampoline: before its call, and after it. */
  private static final byte[] X86_TRAMPOLINE_CALL = code("ffd14883c408c3");

  private static final byte[] X86_TRAMPOLINE_RETURN = code("4883c408c3");

  private static final byte[] X86_SET_FRAME_POINTER = code("4889e5");

  /** {@code ret}, {@code paciasp} and {@code autiasp}. */
  private static final List<byte[]> AARCH64_FRAMELESS =
      List.of(code("c0035fd6"), code("3f2303d5"), code("bf2303d5"));

  /** {@code mov x29,sp}. */
  private static final byte[] AARCH64_SET_FRAME_POINTER = code("fd030091");

  /** {@code syscall; test %rax,%rax; jl}: glibc's clone and clone3, where their tables end. */
  private static final byte[] X86_CLONE = code("0f054885c07c");

  private static final int SYSCALL_SIZE = 2;

  private static final int PLT_ENTRY_SIZE = 16;
  private static final int PLT_HEADER_PUSH_END = 6;
  private static final int PLT_ENTRY_PUSH_END = 11;

  /** How long a program's or the loader's entry code may be. */
  private static final int ENTRY_CODE_SIZE = 96;

  private final Abi abi;
  private final FrameRule signalFrame;

  BareCode(Abi abi) {
    this.abi = abi;
    List<Row.Column> context = new ArrayList<>();
    boolean x86 = abi == Abi.X86_64;
    for (int i = 0; i <= abi.pc; i++) {
      long offset = (x86 ? X86_CONTEXT : AARCH64_CONTEXT) + (long) i * WORD;
      context.add(new Row.Column(x86 ? X86_CONTEXT_ORDER[i] : i, new Rule.SavedAt(offset)));
    }
    Row row = new Row(0, new Rule.RegisterPlus(abi.sp, 0), context);
    signalFrame = FrameRule.of(abi, row, abi.pc, true);
  }

  /** The rule of the trampoline that a signal handler returns to, if that is at the offset. */
  @Nullable FrameRule signalReturn(CodeObject object, long offset) {
    byte[] trampoline = abi == Abi.X86_64 ? X86_SIGRETURN : AARCH64_SIGRETURN;
    return startsWith(object, offset, trampoline) ? signalFrame : null;
  }

  /** The same rule, at the trampoline's system call or in it. Tables end before that is over. */
  @Nullable FrameRule withinSignalReturn(CodeObject object, long offset) {
    int size = (abi == Abi.X86_64 ? X86_SIGRETURN : AARCH64_SIGRETURN).length;
    int call = abi == Abi.X86_64 ? SYSCALL_SIZE : Integer.BYTES;
    FrameRule inCall = offset < size ? null : signalReturn(object, offset - size);
    return inCall != null || offset < size ? inCall : signalReturn(object, offset - size + call);
  }

  /** The rule of a PLT stub or of the entry point, if one is at the link-time address. */
  @Nullable FrameRule linkerCode(ElfFile elf, long address) {
    for (Section section : elf.sections()) {
      if (section.contains(address) && PltStubs.holdsStubs(section)) {
        return frameless(
            section.name().equals(".plt") ? pushedInPlt(address - section.address()) : 0);
      }
    }
    boolean atEntry = Long.compareUnsigned(address - elf.entry(), ENTRY_CODE_SIZE) < 0;
    return atEntry && elf.entry() != 0 ? FrameRule.Fixed.OUTERMOST : null;
  }

  /** The frame pointer's rule, but for the instructions before it is set and after it is popped. */
  FrameRule interruptedAt(CodeObject object, long offset) {
    boolean x86 = abi == Abi.X86_64;
    if (x86 && startsWith(object, offset - SYSCALL_SIZE, X86_CLONE)) {
      return new FrameRule.Cloning(frameless(0));
    }
    CodeObject.Extent function = object.functionAt(offset);
    if (function != null && function.offset() == offset) {
      return frameless(0);
    }
    for (byte[] instructions : x86 ? X86_FRAMELESS : AARCH64_FRAMELESS) {
      if (startsWith(object, offset, instructions)) {
        return frameless(0);
      }
    }
    if (startsWith(object, offset, x86 ? X86_SET_FRAME_POINTER : AARCH64_SET_FRAME_POINTER)) {
      return x86 ? frameless(1) : FrameRule.Fixed.LINK_REGISTER;
    }
    return x86 && startsWith(object, offset, X86_TRAMPOLINE_CALL)
        ? frameless(1)
        : returningTo(object, offset);
  }

  /** The frame pointer's rule, unless the code is about to return without one. */
  FrameRule returningTo(CodeObject object, long offset) {
    return abi == Abi.X86_64 && startsWith(object, offset, X86_TRAMPOLINE_RETURN)
        ? frameless(1)
        : FrameRule.Fixed.FRAME_POINTER;
  }

  /** Lazy binding pushes the symbol's index in its stub, and the library's handle in the first. */
  private int pushedInPlt(long offset) {
    if (abi != Abi.X86_64) {
      return 0;
    }
    if (offset < PLT_ENTRY_SIZE) {
      return offset < PLT_HEADER_PUSH_END ? 1 : 2;
    }
    return offset % PLT_ENTRY_SIZE < PLT_ENTRY_PUSH_END ? 0 : 1;
  }

  private FrameRule frameless(int pushedWords) {
    boolean x86 = abi == Abi.X86_64;
    Rule cfa = new Rule.RegisterPlus(abi.sp, x86 ? (pushedWords + 1L) * WORD : 0);
    List<Row.Column> saved =
        x86 ? List.of(new Row.Column(abi.returnAddress, new Rule.SavedAt(-WORD))) : List.of();
    return FrameRule.of(abi, new Row(0, cfa, saved), abi.returnAddress, false);
  }

  private static boolean startsWith(CodeObject object, long offset, byte[] expected) {
    byte[] actual = new byte[expected.length];
    return object.read(offset, actual, 0, actual.length) == actual.length
        && Arrays.equals(actual, expected);
  }

  private static byte[] code(String hex) {
    return HexFormat.of().parseHex(hex);
  }
}

package dev.footfall.internal.unwind;

import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.image.CodeObject;
import java.util.List;

/** Knows the few sequences in which x86-64 code has no frame pointer of its own. */
final class X86BareCode extends BareCode {
  /** {@code mov $15,%rax; syscall}. */
  private static final String SIGRETURN = "48c7c00f0000000f05";

  private static final int CONTEXT = 40;
  private static final int[] CONTEXT_ORDER = {
    8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16
  };

  /**
   * {@code ret}; and with and without {@code endbr64}, {@code push %rbp; mov %rsp,%rbp} and the
   * trampoline {@code sub $8,%rsp; call *%rcx; add $8,%rsp; ret}, which gives a script's function a
   * native frame.
   */
  private static final List<byte[]> FRAMELESS =
      List.of(
          code("c3"),
          code("554889e5"),
          code("f30f1efa554889e5"),
          code("4883ec08ffd14883c408c3"),
          code("f30f1efa4883ec08ffd14883c408c3"));

  /** The rest of that trampoline: before its call, and after it. */
  private static final byte[] TRAMPOLINE_CALL = code("ffd14883c408c3");

  private static final byte[] TRAMPOLINE_RETURN = code("4883c408c3");

  private static final byte[] SET_FRAME_POINTER = code("4889e5");

  /** {@code syscall; test %rax,%rax; jl}: glibc's clone and clone3, where their tables end. */
  private static final byte[] CLONE = code("0f054885c07c");

  private static final int SYSCALL_SIZE = 2;

  private static final int PLT_ENTRY_SIZE = 16;
  private static final int PLT_HEADER_PUSH_END = 6;
  private static final int PLT_ENTRY_PUSH_END = 11;

  X86BareCode() {
    super(Abi.X86_64, SIGRETURN, SYSCALL_SIZE, CONTEXT, CONTEXT_ORDER);
  }

  @Override
  FrameRule interruptedAt(CodeObject object, long offset) {
    if (startsWith(object, offset - SYSCALL_SIZE, CLONE)) {
      return new FrameRule.Cloning(frameless(0));
    }
    if (startsFunction(object, offset)) {
      return frameless(0);
    }
    for (byte[] instructions : FRAMELESS) {
      if (startsWith(object, offset, instructions)) {
        return frameless(0);
      }
    }
    return startsWith(object, offset, SET_FRAME_POINTER)
            || startsWith(object, offset, TRAMPOLINE_CALL)
        ? frameless(1)
        : returningTo(object, offset);
  }

  @Override
  FrameRule returningTo(CodeObject object, long offset) {
    return startsWith(object, offset, TRAMPOLINE_RETURN)
        ? frameless(1)
        : FrameRule.Fixed.FRAME_POINTER;
  }

  /** Lazy binding pushes the symbol's index in its stub, and the library's handle in the first. */
  @Override
  FrameRule inStubs(Section section, long offset) {
    if (!section.name().equals(".plt")) {
      return frameless(0);
    }
    if (offset < PLT_ENTRY_SIZE) {
      return frameless(offset < PLT_HEADER_PUSH_END ? 1 : 2);
    }
    return frameless(offset % PLT_ENTRY_SIZE < PLT_ENTRY_PUSH_END ? 0 : 1);
  }

  @Override
  boolean describesSignalReturn() {
    return true;
  }

  private static FrameRule frameless(int pushedWords) {
    Abi abi = Abi.X86_64;
    Rule cfa = new Rule.RegisterPlus(abi.sp, (pushedWords + 1L) * Long.BYTES);
    Row.Column saved = new Row.Column(abi.returnAddress, new Rule.SavedAt(-Long.BYTES));
    return FrameRule.of(abi, new Row(0, cfa, List.of(saved)), abi.returnAddress, false);
  }
}

package dev.footfall.internal.runtime.go;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.unwind.StackFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that depends on the processor. A frame record is a saved frame pointer below a return
 * address, and {@code size} is what the function table gives.
 *
 * <pre>
 * x86-64    sp | locals ... | saved fp | return address (at sp + size) | caller's sp
 * AArch64   saved fp | return address (at sp) | locals ... | caller's sp (at sp + size)
 * </pre>
 */
enum GoAbi {
  X86_64(Isa.X86_64, "ax bx cx di si r8 r9 r10 r11", "r14"),
  AARCH64(Isa.AARCH64, "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15", "x28");

  /** The offset of {@code stack.hi} in a goroutine, which Go's C code relies on too. */
  static final int STACK_END = 8;

  static final long NO_CALL = -1;

  private static final int LINK_REGISTER = 30;
  private static final int X86_CALL = 0xe8;
  private static final int X86_CALL_SIZE = 5;
  private static final int X86_STORE_RDI = 0x247c8948; // mov %rdi,OFFSET(%rsp)
  private static final int LONGEST_CALL_OF_C = 256;
  private static final int AARCH64_BL = 0x25;
  private static final int AARCH64_OFFSET_BITS = 26;

  final Isa isa;
  final String goroutineRegister;

  private final String arguments;

  GoAbi(Isa isa, String arguments, String goroutineRegister) {
    this.isa = isa;
    this.arguments = arguments;
    this.goroutineRegister = goroutineRegister;
  }

  static @Nullable GoAbi of(ElfFile file) {
    return switch (file.machine()) {
      case ElfFile.X86_64 -> X86_64;
      case ElfFile.AARCH64 -> AARCH64;
      default -> null;
    };
  }

  List<String> argumentRegisters() {
    return List.of(arguments.split(" ", -1));
  }

  long returnSlot(long sp, int size) {
    return this == X86_64 ? sp + size : sp;
  }

  long returnAddress(StackFrame frame, int size) {
    return this == AARCH64 && size == 0 && frame.isInterrupted()
        ? frame.register(LINK_REGISTER)
        : frame.load(returnSlot(frame.sp(), size));
  }

  /** Where a function that has a frame points the frame pointer. */
  long record(long sp, int size) {
    return returnSlot(sp, size) - Long.BYTES;
  }

  /** As {@link #record}, for a frame that ends with its record, as on x86-64 all do. */
  long lastRecord(long sp, int size) {
    return callerSp(sp, size) - 2 * Long.BYTES;
  }

  /** The stack pointer of the caller of a function whose frame record is where it belongs. */
  long callerSpAbove(long record, int size) {
    return record + Long.BYTES + (this == X86_64 ? Long.BYTES : size);
  }

  /** Whether the function through which C enters Go has a place in the chain of frame pointers. */
  boolean linksEntryFromC() {
    return this == X86_64;
  }

  long callerSp(long sp, int size) {
    return this == X86_64 ? sp + size + Long.BYTES : sp + size;
  }

  /** The stack pointer of the function that a frame record returns to. */
  long callerSpOfRecord(long record, long savedFp) {
    return this == X86_64 ? record + 2 * Long.BYTES : savedFp + Long.BYTES;
  }

  /** Where an assembly function finds its first argument. */
  long firstArgument(long callerSp) {
    return this == X86_64 ? callerSp : callerSp + Long.BYTES;
  }

  /**
   * Where a call of C notes its goroutine, and how deep that one's stack is, from the stack
   * pointer.
   */
  record Notes(int goroutine, int depth) {}

  /** On x86-64 the places have moved between versions, so the function's own first store tells. */
  Notes notesOf(ElfFile file, long callOfC) {
    if (this == AARCH64) {
      return new Notes(0, Long.BYTES);
    }
    Bytes code = file.contentAt(callOfC);
    for (int at = 0; at < LONGEST_CALL_OF_C && code.contains(at, Long.BYTES); at++) {
      if (code.i32(at) == X86_STORE_RDI) {
        int goroutine = code.u8(at + Integer.BYTES);
        return new Notes(goroutine, goroutine - Long.BYTES);
      }
    }
    return new Notes(Long.BYTES, 0);
  }

  /** What the instruction before a link-time address calls, if it looks like a direct call. */
  long calledBefore(ElfFile file, long returnAddress) {
    int size = this == X86_64 ? X86_CALL_SIZE : Integer.BYTES;
    Bytes call = file.contentAt(returnAddress - size);
    if (call.size() < size) {
      return NO_CALL;
    } else if (this == X86_64) {
      return call.u8(0) == X86_CALL ? returnAddress + call.i32(1) : NO_CALL;
    }
    int spare = Integer.SIZE - AARCH64_OFFSET_BITS;
    int instructions = call.i32(0) << spare >> spare;
    return call.i32(0) >>> AARCH64_OFFSET_BITS == AARCH64_BL
        ? returnAddress + (instructions - 1L) * size
        : NO_CALL;
  }
}

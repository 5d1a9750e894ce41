package dev.footfall.internal.unwind;

import static dev.footfall.internal.isa.StackMachine.UNKNOWN;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.dwarf.cfi.Row;
import dev.footfall.internal.dwarf.cfi.Rule;
import dev.footfall.internal.elf.Section;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.isa.Aarch64Machine;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * On AArch64 a leaf has no frame, and compilers mix other instructions into prologues and
 * epilogues. So the code is interpreted ahead, until it shows what it does with the link register.
 */
final class Aarch64BareCode extends BareCode {
  /** {@code mov x8,#139; svc 0}. */
  private static final String SIGRETURN = "681180d2010000d4";

  /** The last byte of {@code add}. */
  private static final byte[] ADDS_CONSTANT = code("91");

  private static final int CONTEXT = 312;
  private static final int INSTRUCTION = Integer.BYTES;
  private static final int MOST_INSTRUCTIONS = 400;
  private static final long END_OF_PATH = -1;

  // Stand-ins for the registers at the instruction, far enough apart to tell what derives from
  // each.
  private static final long SP = 1L << 40;
  private static final long FP = 2L << 40;
  private static final long LR = 3L << 40;

  private record Path(long offset, Aarch64Machine machine) {}

  Aarch64BareCode() {
    super(
        Abi.AARCH64,
        SIGRETURN,
        INSTRUCTION,
        CONTEXT,
        IntStream.rangeClosed(0, Abi.AARCH64.pc).toArray());
  }

  @Override
  FrameRule interruptedAt(CodeObject object, long offset) {
    return startsFunction(object, offset) ? frameless(0) : new Lookahead(object).ruleAt(offset);
  }

  @Override
  FrameRule returningTo(CodeObject object, long offset) {
    return FrameRule.Fixed.FRAME_POINTER;
  }

  @Override
  FrameRule inStubs(Section section, long offset) {
    return frameless(0);
  }

  /** The vDSO describes its trampoline wrongly, and musl not at all. */
  @Override
  boolean describesSignalReturn() {
    return false;
  }

  private static FrameRule frameless(long bytes) {
    Abi abi = Abi.AARCH64;
    Row row = new Row(0, new Rule.RegisterPlus(abi.sp, bytes), List.of());
    return FrameRule.of(abi, row, abi.returnAddress, false);
  }

  /** Follows both sides of each branch, until one path returns or changes the frame pointer. */
  private static final class Lookahead {
    private final CodeObject object;
    private final InstructionDecoder decoder = Isa.AARCH64.newDecoder();
    private final byte[] word = new byte[INSTRUCTION];
    private final ArrayDeque<Path> untried = new ArrayDeque<>();
    private final LongHashSet branchTargets = new LongHashSet();
    private @Nullable FrameRule found;

    Lookahead(CodeObject object) {
      this.object = object;
    }

    FrameRule ruleAt(long offset) {
      long[] registers = new long[Aarch64Machine.REGISTER_COUNT];
      Arrays.fill(registers, UNKNOWN);
      registers[Aarch64Machine.SP] = SP;
      registers[Aarch64Machine.FP] = FP;
      registers[Aarch64Machine.LR] = LR;
      untried.push(new Path(offset, new Aarch64Machine(registers, _ -> UNKNOWN)));
      for (int budget = MOST_INSTRUCTIONS; found == null && !untried.isEmpty(); ) {
        Path path = untried.pop();
        for (long at = path.offset; at != END_OF_PATH && found == null && budget-- > 0; ) {
          at = advance(at, path.machine);
        }
      }
      return found != null ? found : FrameRule.Fixed.FRAME_POINTER;
    }

    private long advance(long at, Aarch64Machine machine) {
      switch (decoder.decode(word, 0, object.read(at, word, 0, INSTRUCTION), at)) {
        case PLAIN -> {
          machine.execute(decoder);
          if (machine.fp() != FP) {
            boolean isLinking =
                isOnStack(machine.fp()) && machine.returnAddress() == LR && !endsFunction(at);
            found = isLinking ? FrameRule.Fixed.LINK_REGISTER : FrameRule.Fixed.FRAME_POINTER;
          }
        }
        case FAR_CALL -> {}
        case CONDITIONAL -> {
          if (branchTargets.add(decoder.target())) {
            untried.push(new Path(decoder.target(), machine.fork()));
          }
        }
        case JUMP -> {
          return branchTargets.add(decoder.target()) ? decoder.target() : END_OF_PATH;
        }
        case RETURN -> {
          boolean isLeaf = machine.returnAddress() == LR && isOnStack(machine.sp());
          found = isLeaf ? frameless(machine.sp() - SP) : FrameRule.Fixed.FRAME_POINTER;
        }
        default -> {
          return END_OF_PATH;
        }
      }
      return at + INSTRUCTION;
    }

    /** Go's leaves compute their caller's frame pointer, release their frame, and return. */
    private boolean endsFunction(long at) {
      int size = object.read(at + 2 * INSTRUCTION, word, 0, INSTRUCTION);
      return decoder.decode(word, 0, size, 0) == Flow.RETURN
          && startsWith(object, at + INSTRUCTION + 3, ADDS_CONSTANT);
    }

    private static boolean isOnStack(long address) {
      return address > SP - Unwinder.MAX_STACK_SIZE && address < SP + Unwinder.MAX_STACK_SIZE;
    }
  }
}

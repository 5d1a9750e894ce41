package dev.footfall.internal.runtime.v8;

import static dev.footfall.internal.isa.X86Machine.RBP;
import static dev.footfall.internal.isa.X86Machine.RSP;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.isa.X86Decoder;
import dev.footfall.internal.isa.X86Machine;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.unwind.Abi;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Runs V8's x86-64 code with symbols for values, to see where it takes its return address from. */
final class X86Frames implements Architecture {
  private static final int MOST_INSTRUCTIONS = 300;
  private static final int LONGEST_INSTRUCTION = 15;
  private static final int LONGEST_BASELINE_START = 48;
  private static final int LONGEST_CALL = 8;
  private static final int LARGEST_FRAME = 4096;
  private static final int RDI = 5;

  // The symbols: register N at first holds REGISTERS + N * SPACING, and a word CONTENT + its
  // address
  private static final long SPACING = 1L << 32;
  private static final long REGISTERS = 1L << 40;
  private static final long CONTENT = 1L << 50;
  private static final long FIRST_SP = REGISTERS + RSP * SPACING;
  private static final long FIRST_FP = REGISTERS + RBP * SPACING;

  private record Path(long pc, X86Machine machine) {}

  private final RemoteMemory memory;
  private final X86Decoder decoder = new X86Decoder(Isa.X86_64);
  private final byte[] window = new byte[256];
  private long windowStart;
  private int windowSize;

  X86Frames(RemoteMemory memory) {
    this.memory = memory;
  }

  @Override
  public InstructionDecoder decoder() {
    return decoder;
  }

  @Override
  public int closureRegister() {
    return RDI;
  }

  @Override
  public boolean followsCall(long pc) {
    windowSize = 0;
    for (int length = LONGEST_CALL; length > 1; length--) {
      Flow flow = decode(pc - length);
      if ((flow == Flow.CALL || flow == Flow.INDIRECT_CALL) && decoder.length() == length) {
        return true;
      }
    }
    return false;
  }

  @Override
  public FrameShape shapeInBaselineCode(long start, long pc) {
    windowSize = 0;
    for (long at = start; at < start + LONGEST_BASELINE_START; at += decoder.length()) {
      if (at >= pc) {
        return new FrameShape(FrameShape.NONE, 0, FrameShape.NONE);
      } else if (decode(at) != Flow.PLAIN) {
        break;
      }
    }
    // It also leaves through a builtin, so it has its frame to the end.
    return FrameShape.FRAMED;
  }

  @Override
  public FrameShape shapeAt(long start, boolean jumpsAway) {
    windowSize = 0;
    long[] registers = new long[X86Machine.REGISTER_COUNT];
    for (int i = 0; i < registers.length; i++) {
      registers[i] = REGISTERS + i * SPACING;
    }
    ArrayDeque<Path> untried = new ArrayDeque<>();
    LongHashSet targets = new LongHashSet();
    Path path = new Path(start, new X86Machine(registers, address -> CONTENT + address));
    for (int count = 0; path != null && count < MOST_INSTRUCTIONS; count++) {
      X86Machine machine = path.machine;
      Flow flow = decode(path.pc);
      FrameShape shape = shapeShownBy(flow, machine, jumpsAway);
      if (shape != null) {
        return shape;
      }
      if ((flow == Flow.CONDITIONAL || flow == Flow.JUMP) && targets.add(decoder.target())) {
        untried.push(new Path(decoder.target(), machine.fork()));
      }
      boolean goesOn = flow == Flow.PLAIN || flow == Flow.CONDITIONAL;
      path = goesOn ? new Path(path.pc + decoder.length(), machine) : untried.poll();
    }
    return FrameShape.FRAMED;
  }

  /** Runs the instruction that was just decoded. Null if that shows nothing yet. */
  private @Nullable FrameShape shapeShownBy(Flow flow, X86Machine machine, boolean jumpsAway) {
    if (flow == Flow.CALL || flow == Flow.INDIRECT_CALL) {
      return FrameShape.FRAMED;
    } else if (flow == Flow.RETURN || (flow == Flow.INDIRECT_JUMP && jumpsAway)) {
      return shapeOf(machine.stackWord(0), FIRST_FP);
    } else if (flow != Flow.PLAIN) {
      return null;
    }
    machine.execute(decoder);
    long fp = machine.register(RBP);
    if (fp == FIRST_FP) {
      return null;
    }
    return fp == machine.register(RSP)
        ? shapeOf(machine.stackWord(1), machine.stackWord(0))
        : FrameShape.FRAMED;
  }

  private static FrameShape shapeOf(long returnAddress, long callerFp) {
    long register = (returnAddress - REGISTERS) / SPACING;
    boolean isInRegister =
        returnAddress % SPACING == 0 && register >= 0 && register < X86Machine.REGISTER_COUNT;
    return new FrameShape(
        isInRegister ? Abi.X86_64.dwarfNumber((int) register) : FrameShape.NONE,
        slotOf(returnAddress),
        isInRegister || slotOf(returnAddress) != FrameShape.NONE
            ? slotOf(callerFp)
            : FrameShape.NONE);
  }

  private static int slotOf(long word) {
    long slot = word - CONTENT - FIRST_SP;
    return slot >= 0 && slot < LARGEST_FRAME ? (int) slot : FrameShape.NONE;
  }

  private Flow decode(long pc) {
    if (pc < windowStart || pc + LONGEST_INSTRUCTION > windowStart + windowSize) {
      windowStart = pc;
      windowSize = memory.read(pc, window, 0, window.length);
    }
    return decoder.decode(window, (int) (pc - windowStart), windowSize, pc);
  }
}

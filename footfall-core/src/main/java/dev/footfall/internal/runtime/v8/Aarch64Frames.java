package dev.footfall.internal.runtime.v8;

import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.RemoteMemory;

/** Follows V8's AArch64 code, in which a function with no frame has its caller in x30. */
final class Aarch64Frames implements Architecture {
  private static final int MOST_INSTRUCTIONS = 300;
  private static final int LINK_REGISTER = 30;

  private static final int PUSH_RECORD = 0xa9bf7bfd; // stp x29, x30, [sp, #-16]!
  private static final int SET_FRAME_POINTER = 0x910003fd; // mov x29, sp
  private static final int POP_RECORD = 0xa8c17bfd; // ldp x29, x30, [sp], #16

  private static final FrameShape LINKED =
      new FrameShape(LINK_REGISTER, FrameShape.NONE, FrameShape.NONE);

  private final RemoteMemory memory;
  private final InstructionDecoder decoder = Isa.AARCH64.newDecoder();
  private final byte[] code = new byte[Integer.BYTES];

  Aarch64Frames(RemoteMemory memory) {
    this.memory = memory;
  }

  @Override
  public InstructionDecoder decoder() {
    return decoder;
  }

  @Override
  public int closureRegister() {
    return 1;
  }

  @Override
  public boolean followsCall(long pc) {
    Flow flow = decode(pc - code.length);
    return flow == Flow.CALL || flow == Flow.INDIRECT_CALL;
  }

  private Flow decode(long pc) {
    return decoder.decode(code, 0, memory.read(pc, code, 0, code.length), pc);
  }

  /** Here it pushes the frame's record itself. */
  @Override
  public FrameShape shapeInBaselineCode(long start, long pc) {
    return shapeAt(pc, false);
  }

  @Override
  public FrameShape shapeAt(long start, boolean jumpsAway) {
    long pc = start;
    for (int count = 0; count < MOST_INSTRUCTIONS; count++) {
      Flow flow = decode(pc);
      int instruction = flow.isInstruction() ? Heap.fieldsOf(code).getInt(0) : 0;
      if (instruction == PUSH_RECORD
          || flow == Flow.RETURN
          || (flow == Flow.INDIRECT_JUMP && jumpsAway)) {
        return LINKED;
      } else if (instruction == SET_FRAME_POINTER) {
        return new FrameShape(FrameShape.NONE, Long.BYTES, 0);
      } else if (flow == Flow.JUMP) {
        pc = decoder.target();
      } else if (instruction != POP_RECORD && (flow == Flow.PLAIN || flow == Flow.CONDITIONAL)) {
        pc += code.length;
      } else {
        break;
      }
    }
    return FrameShape.FRAMED;
  }
}

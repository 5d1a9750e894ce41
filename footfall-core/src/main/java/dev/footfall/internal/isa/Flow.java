package dev.footfall.internal.isa;

/** Where control goes after an instruction, or why that cannot be told. */
public enum Flow {
  /** To the next instruction. */
  PLAIN,
  /** To the target or to the next instruction. */
  CONDITIONAL,
  JUMP,
  INDIRECT_JUMP,
  CALL,
  INDIRECT_CALL,
  RETURN,
  /** syscall, sysenter, int n, into, a far call, vmcall; svc, hvc, smc. */
  FAR_CALL,
  /** sysret, sysexit, iret, uiret, a far return, rsm, vmlaunch, vmresume; eret. */
  FAR_RETURN,
  FAR_JUMP,
  /** xbegin: to the next instruction, and to the target if the transaction aborts. */
  TRANSACTION,
  /** To the next instruction, after a value was written into the trace. */
  PTWRITE,
  /** int3 and int1, which a trace shows as far calls; brk. */
  BREAKPOINT,
  /** An instruction that is defined to fault: ud0, ud1, ud2; udf. */
  TRAP,
  /** hlt: a fault in user code, and a wait for an interrupt in the kernel. */
  HALT,
  /** The bytes are no instruction. */
  INVALID,
  /** The bytes start with a prefix of Intel APX, which the decoder lacks. */
  APX,
  /** More bytes are needed. */
  TRUNCATED;

  /** Whether an instruction was decoded, and so has a length. */
  public boolean isInstruction() {
    return this != INVALID && this != APX && this != TRUNCATED;
  }

  /** Whether {@link InstructionDecoder#target} has a value. */
  public boolean hasTarget() {
    return this == CONDITIONAL || this == JUMP || this == CALL || this == TRANSACTION;
  }

  /** Why nothing was decoded, for a message. */
  public String problem() {
    return switch (this) {
      case INVALID -> "an invalid instruction";
      case APX -> "an Intel APX instruction, which footfall cannot decode";
      case TRUNCATED -> "an instruction that is cut short";
      default -> throw new IllegalStateException(this + " is an instruction");
    };
  }
}

package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.Instruction;
import org.jspecify.annotations.Nullable;

/**
 * An instruction that is ready to run.
 *
 * @param changedFlags those that it may write
 * @param undefinedFlags those that differ between processors afterwards
 */
record ReadyInstruction(Action action, int length, int changedFlags, int undefinedFlags) {
  /** Keeps {@code instruction}, which must not be reused. */
  static ReadyInstruction of(Instruction instruction) {
    Decoded decoded = new Decoded(instruction);
    Action action = interpreted(decoded);
    return new ReadyInstruction(
        action != null ? action : Opaque.compile(decoded),
        instruction.getLength(),
        Flags.fromDecoder(instruction.getRflagsModified()),
        Flags.fromDecoder(instruction.getRflagsUndefined()));
  }

  /** What the instruction does, or null if no family implements it. */
  static @Nullable Action interpreted(Decoded decoded) {
    Action action = Branches.compile(decoded);
    action = action != null ? action : FloatStack.compile(decoded);
    if (action != null) {
      return action;
    } else if (decoded.instruction().isStringInstruction()) {
      return Strings.compile(decoded);
    } else if (decoded.has(Operand.Kind.OTHER)) {
      return null;
    }
    return decoded.has(Operand.Kind.VECTOR) ? vector(decoded) : scalar(decoded);
  }

  private static @Nullable Action scalar(Decoded decoded) {
    Action action = Moves.compile(decoded);
    action = action != null ? action : Arithmetic.compile(decoded);
    action = action != null ? action : Shifts.compile(decoded);
    action = action != null ? action : BitFields.compile(decoded);
    action = action != null ? action : Masks.compile(decoded);
    return action != null ? action : FloatControl.compile(decoded);
  }

  private static @Nullable Action vector(Decoded decoded) {
    Action action = VectorMoves.compile(decoded);
    action = action != null ? action : VectorArithmetic.compile(decoded);
    action = action != null ? action : VectorTests.compile(decoded);
    action = action != null ? action : Shuffles.compile(decoded);
    action = action != null ? action : FloatArithmetic.compile(decoded);
    action = action != null ? action : Conversions.compile(decoded);
    return action != null ? action : TextComparison.compile(decoded);
  }

  void run(Cpu cpu) {
    cpu.current = cpu.rip;
    cpu.rip += length;
    cpu.inDoubt = false;
    action.run(cpu);
    cpu.unknownFlags |= cpu.inDoubt ? changedFlags : undefinedFlags;
  }
}

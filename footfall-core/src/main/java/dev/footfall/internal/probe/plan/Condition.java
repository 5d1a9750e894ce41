package dev.footfall.internal.probe.plan;

import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.code.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a conditional branch is taken.
 *
 * @param code x86's condition code. Each odd one is the opposite of the one before.
 */
public record Condition(int code) {
  private static final String CARRY = Field.FLAGS + " & 1";
  private static final String PARITY = Field.FLAGS + " & 4";
  private static final String ZERO = Field.FLAGS + " & 64";
  private static final String SIGN = Field.FLAGS + " & 128";
  private static final String OVERFLOW = Field.FLAGS + " & 2048";
  private static final String LESS =
      "(" + SIGN + " && !(" + OVERFLOW + ")) || (" + OVERFLOW + " && !(" + SIGN + "))";
  private static final List<String> EVEN_CODES =
      List.of(
          OVERFLOW, CARRY, ZERO, CARRY + " || " + ZERO, SIGN, PARITY, LESS, ZERO + " || " + LESS);

  private static final int SHORT_BRANCH = 0x70;
  private static final int NEAR_BRANCH = 0x80;
  private static final int CODE_BITS = 0x0f;
  private static final int NEAR_BRANCH_SIZE = 6;

  /** That of the branch that ends a block. Null if an event filter cannot test it. */
  static @Nullable Condition ending(Block block, ProbedCode code) {
    if (code.isa() == Isa.AARCH64) {
      return null;
    }
    long length = block.end() - block.last();
    boolean isNear = length >= NEAR_BRANCH_SIZE;
    int opcode =
        code.binary.elf().contentAt(block.last()).u8(length - 1 - (isNear ? Integer.BYTES : 1));
    return (opcode & ~CODE_BITS) == (isNear ? NEAR_BRANCH : SHORT_BRANCH)
        ? new Condition(opcode & CODE_BITS)
        : null;
  }

  /** The value of {@link Field#CONDITION}, which is 0 at a site that has none. */
  int number() {
    return code + 1;
  }

  /** As an event filter. */
  String filter() {
    return (code % 2 == 0 ? "(" : "!(") + EVEN_CODES.get(code / 2) + ")";
  }
}

package dev.footfall.internal.isa.x86;

import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** An instruction as the families see it, with its SSE, AVX and AVX-512 forms made alike. */
final class Decoded {
  private static final Map<Integer, String> NAMES = mnemonicNames();

  private final Instruction instruction;
  private final String name;
  private final Operand[] operands;
  private final int placeCount;
  private final boolean legacy;

  Decoded(Instruction instruction) {
    this.instruction = instruction;
    legacy = instruction.getEncoding() == EncodingKind.LEGACY;
    String mnemonic = NAMES.getOrDefault(instruction.getMnemonic(), "invalid");
    name = !legacy && mnemonic.startsWith("v") ? mnemonic.substring(1) : mnemonic;
    operands = new Operand[instruction.getOpCount()];
    int places = 0;
    for (int i = 0; i < operands.length; i++) {
      operands[i] = convert(i);
      places += operands[i].kind() == Operand.Kind.IMMEDIATE ? 0 : 1;
    }
    placeCount = places;
  }

  Instruction instruction() {
    return instruction;
  }

  /** The mnemonic in lower case, without the v of AVX. */
  String name() {
    return name;
  }

  /** The name without its last {@code letters}, which give the type of the lanes. */
  String stem(int letters) {
    return name.substring(0, Math.max(0, name.length() - letters));
  }

  /** The size that the name's last letter stands for, or 0. */
  int suffixSize() {
    return Bits.sizeOf(name.charAt(name.length() - 1));
  }

  int operandCount() {
    return operands.length;
  }

  Operand operand(int index) {
    return operands[index];
  }

  Operand target() {
    return operands[0];
  }

  /** The first of two sources, which in the two-operand forms is also the target. */
  Operand left() {
    return operands[Math.max(0, placeCount - 2)];
  }

  /** The last operand that is not an immediate. */
  Operand right() {
    return operands[placeCount - 1];
  }

  boolean hasImmediate() {
    return placeCount < operands.length;
  }

  /** The last operand, as an unsigned byte. */
  int immediate() {
    return (int) operands[operands.length - 1].value() & 0xff;
  }

  /** Whether it keeps the part of a vector register above what it writes, as SSE does. */
  boolean isLegacy() {
    return legacy;
  }

  /** The number of the AVX-512 mask register that selects lanes, or 0 for none. */
  int mask() {
    return instruction.hasOpMask() ? instruction.getOpMask() - Register.K0 : 0;
  }

  boolean has(Operand.Kind kind) {
    for (Operand operand : operands) {
      if (operand.kind() == kind) {
        return true;
      }
    }
    return false;
  }

  private Operand convert(int index) {
    int kind = instruction.getOpKind(index);
    if (kind == OpKind.REGISTER) {
      return Operand.register(instruction.getOpRegister(index));
    } else if (kind >= OpKind.IMMEDIATE8 && kind <= OpKind.IMMEDIATE32TO64) {
      return Operand.immediate(instruction.getImmediate(index));
    } else if (kind == OpKind.NEAR_BRANCH64) {
      return Operand.immediate(instruction.getNearBranch64());
    } else if (kind != OpKind.MEMORY || !Address.isPlainIndex(instruction.getMemoryIndex())) {
      return Operand.register(Register.NONE);
    }
    Address address =
        Address.of(
            instruction.getMemorySegment(),
            instruction.getMemoryBase(),
            instruction.getMemoryIndex(),
            instruction.getMemoryIndexScale(),
            instruction.getMemoryDisplacement64());
    return Operand.memory(address, MemorySize.getSize(instruction.getMemorySize()));
  }

  /** The decoder has its names only as constants, short of loading a whole formatter. */
  private static Map<Integer, String> mnemonicNames() {
    Map<Integer, String> names = new HashMap<>();
    try {
      for (Field constant : Mnemonic.class.getFields()) {
        names.put(constant.getInt(null), constant.getName().toLowerCase(Locale.ROOT));
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("the decoder's mnemonics are not public", e);
    }
    return names;
  }
}

package dev.footfall.internal.isa;

import java.util.function.LongUnaryOperator;

/** The {@link StackMachine} of AArch64. It leaves return addresses unsigned. */
public final class Aarch64Machine extends StackMachine {
  public static final int REGISTER_COUNT = 32;

  public static final int FP = 29;
  public static final int LR = 30;

  /** In most operands, this number means zero instead. */
  public static final int SP = 31;

  private static final int EXTEND_NOT = 3;
  private static final int VECTOR_BYTES = 16;

  /** How many registers a vector load or store of structures moves, by its opcode. */
  private static final int[] VECTORS_MOVED = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2, 0, 0, 0, 0, 0};

  /**
   * Starts from a copy of {@code registers}.
   *
   * @param memory gives the word at an address, or {@link #UNKNOWN}
   */
  public Aarch64Machine(long[] registers, LongUnaryOperator memory) {
    super(registers, memory);
  }

  private Aarch64Machine(Aarch64Machine original) {
    super(original);
  }

  @Override
  public Aarch64Machine fork() {
    return new Aarch64Machine(this);
  }

  @Override
  public long sp() {
    return registers[SP];
  }

  @Override
  public long fp() {
    return registers[FP];
  }

  @Override
  public long returnAddress() {
    return registers[LR];
  }

  @Override
  public long spAfterReturn() {
    return sp();
  }

  @Override
  public long jumpTarget(InstructionDecoder decoder) {
    return valueOrZero(((Aarch64Decoder) decoder).field(5, 5));
  }

  @Override
  public void passCall() {
    registers[LR] = UNKNOWN;
  }

  @Override
  public void execute(InstructionDecoder decoder) {
    Aarch64Decoder word = (Aarch64Decoder) decoder;
    if (word.matches(0x1c000000, 0x10000000)) {
      computeWithConstant(word);
    } else if (word.matches(0x0e000000, 0x0a000000)) {
      computeWithRegister(word);
    } else if (word.matches(0x3a000000, 0x28000000)) {
      movePair(word);
    } else if (word.matches(0x3a000000, 0x38000000)) {
      moveOne(word);
    } else if (word.matches(0xbfa00000, 0x0c800000)) { // ld1, st1 and kin, which then add
      int index = word.field(16, 5);
      int bytes = VECTORS_MOVED[word.field(12, 4)] * (word.field(30, 1) + 1) * Long.BYTES;
      advance(word, index == SP ? bytes : registers[index]);
    } else if (word.matches(0x3f000000, 0x18000000) || word.matches(0xfff00000, 0xd5300000)) {
      setOrDiscard(word.field(0, 5), UNKNOWN); // ldr of a literal, mrs
    } else if (word.matches(0xffa0f800, 0x04205000)) { // addvl, addpl
      registers[word.field(0, 5)] = UNKNOWN;
    }
  }

  private void computeWithConstant(Aarch64Decoder word) {
    int target = word.field(0, 5);
    if (word.formsAddress()) {
      setOrDiscard(target, word.formedAddress());
    } else if (word.matches(0xbf800000, 0x91000000)) { // add, sub
      long constant = (long) word.field(10, 12) << (12 * word.field(22, 1));
      registers[target] = plus(registers[word.field(5, 5)], signedBy(word, constant));
    } else if (word.matches(0xdfc00000, 0x92400000)) { // and, eor
      long value = valueOrZero(word.field(5, 5));
      boolean isKnown = value != UNKNOWN && word.field(30, 1) == 0;
      registers[target] = isKnown ? value & bitMask(word) : UNKNOWN;
    } else if (word.matches(0xffc003e0, 0xb24003e0)) { // mov of a bit mask
      registers[target] = bitMask(word);
    } else if (word.matches(0x7f800000, 0x52800000)) { // movz
      setOrDiscard(target, (long) word.field(5, 16) << (16 * word.field(21, 2)));
    } else if (word.matches(0xff800000, 0x92800000)) { // movn
      setOrDiscard(target, ~((long) word.field(5, 16) << (16 * word.field(21, 2))));
    } else {
      setOrDiscard(target, UNKNOWN);
    }
  }

  private void computeWithRegister(Aarch64Decoder word) {
    int target = word.field(0, 5);
    long right = valueOrZero(word.field(16, 5));
    if (word.matches(0xffe0ffe0, 0xaa0003e0)) { // mov
      setOrDiscard(target, right);
    } else if (word.matches(0xbfe00000, 0x8b200000)) { // add, sub of an extended register
      boolean isKnown = right != UNKNOWN && word.field(13, 2) == EXTEND_NOT;
      long distance = isKnown ? signedBy(word, right << word.field(10, 3)) : UNKNOWN;
      registers[target] = plus(registers[word.field(5, 5)], distance);
    } else if (word.matches(0xbfe00000, 0x8b000000) && right != UNKNOWN) { // or of a shifted one
      long distance = signedBy(word, right << word.field(10, 6));
      setOrDiscard(target, plus(valueOrZero(word.field(5, 5)), distance));
    } else if (!word.matches(0x1fe00000, 0x1a400000) // ccmp has flags in place of a target
        && !word.matches(0xffff8000, 0xdac10000)) { // pacia, autia, xpaci and kin
      setOrDiscard(target, UNKNOWN);
    }
  }

  private void movePair(Aarch64Decoder word) {
    boolean isVector = word.field(26, 1) == 1;
    int size = word.field(30, 2);
    int bytes = Integer.BYTES << (isVector ? size : size / 2);
    long offset = word.signed(15, 7) * bytes;
    boolean writesBack = word.field(23, 1) == 1;
    boolean addsAfterwards = writesBack && word.field(24, 1) == 0;
    long address = plus(registers[word.field(5, 5)], addsAfterwards ? 0 : offset);
    if (!isVector) {
      boolean isLoad = word.field(22, 1) == 1;
      transfer(isLoad, word.field(0, 5), address, bytes);
      transfer(isLoad, word.field(10, 5), plus(address, bytes), bytes);
    }
    if (writesBack) {
      advance(word, offset);
    }
  }

  private void moveOne(Aarch64Decoder word) {
    boolean isVector = word.field(26, 1) == 1;
    int operation = word.field(22, 2);
    int bytes = isVector && operation > 1 ? VECTOR_BYTES : 1 << word.field(30, 2);
    boolean isScaled = word.field(24, 1) == 1;
    boolean isIndexed = !isScaled && word.field(21, 1) == 1; // or atomic
    long offset = isScaled ? (long) word.field(10, 12) * bytes : word.signed(12, 9);
    boolean writesBack = !isScaled && !isIndexed && word.field(10, 1) == 1;
    boolean addsAfterwards = writesBack && word.field(11, 1) == 0;
    long address = plus(registers[word.field(5, 5)], addsAfterwards ? 0 : offset);
    boolean isPrefetch = bytes == Long.BYTES && operation == 2;
    if (!isVector && !isPrefetch) {
      transfer(operation != 0, word.field(0, 5), isIndexed ? UNKNOWN : address, bytes);
    }
    if (writesBack) {
      advance(word, offset);
    }
  }

  private void transfer(boolean isLoad, int register, long address, int bytes) {
    if (isLoad) {
      setOrDiscard(register, bytes == Long.BYTES ? load(address) : UNKNOWN);
    } else if (bytes == Long.BYTES) {
      store(address, valueOrZero(register));
    }
  }

  private void advance(Aarch64Decoder word, long distance) {
    int base = word.field(5, 5);
    registers[base] = plus(registers[base], distance);
  }

  private long valueOrZero(int register) {
    return register == SP ? 0 : registers[register];
  }

  private void setOrDiscard(int register, long value) {
    if (register != SP) {
      registers[register] = value;
    }
  }

  /** Negated for a subtraction. */
  private static long signedBy(Aarch64Decoder word, long operand) {
    return word.field(30, 1) == 0 ? operand : -operand;
  }

  /** A logical constant that is one run of ones, rotated. */
  private static long bitMask(Aarch64Decoder word) {
    return Long.rotateRight(-1L >>> (Long.SIZE - 1 - word.field(10, 6)), word.field(16, 6));
  }
}

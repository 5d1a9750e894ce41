package dev.footfall.internal.isa;

/**
 * Tells AArch64's branches from its other instructions. A word that is not a branch or a trap
 * counts as plain, so extensions newer than this class need no change to it.
 */
final class Aarch64Decoder extends InstructionDecoder {
  static final int LENGTH = 4;

  private static final int NOP = 0xd503201f;
  private static final long PAGE_SIZE = 4096;

  private int word;
  private long address;
  private long target;

  @Override
  public Flow decode(byte[] code, int offset, int limit, long address) {
    if (limit - offset < LENGTH) {
      return Flow.TRUNCATED;
    }
    this.address = address;
    // Instructions are little-endian even where data is not.
    word =
        (code[offset] & 0xff)
            | (code[offset + 1] & 0xff) << 8
            | (code[offset + 2] & 0xff) << 16
            | code[offset + 3] << 24;
    if (matches(0x7c000000, 0x14000000)) { // b, bl
      target = address + signed(0, 26) * LENGTH;
      return word < 0 ? Flow.CALL : Flow.JUMP;
    }
    if (isConditionalBranch() || matches(0x7e000000, 0x34000000)) { // or cbz, cbnz
      return conditional(19);
    }
    if (matches(0x7e000000, 0x36000000)) { // tbz, tbnz
      return conditional(14);
    }
    if (matches(0x7e000000, 0x74000000)) { // cb<cc>, which compares and branches
      return conditional(9);
    }
    if (matches(0xfe000000, 0xd6000000)) {
      return throughRegister();
    }
    if (matches(0xffc0001f, 0x5500001f)) { // retaasppc, retabsppc
      return Flow.RETURN;
    }
    if (matches(0xff000000, 0xd4000000)) {
      return exception();
    }
    return matches(0xffff0000, 0) ? Flow.TRAP : Flow.PLAIN; // udf
  }

  @Override
  public int length() {
    return LENGTH;
  }

  @Override
  public long target() {
    return target;
  }

  @Override
  public boolean isPadding() {
    return word == NOP || word == 0;
  }

  @Override
  public long mentionedAddress() {
    return formsAddress() && word >= 0 ? formedAddress() : 0;
  }

  @Override
  public long slot() {
    return 0;
  }

  @Override
  public Term indirectTarget() {
    return new Term.Register(field(5, 5));
  }

  @Override
  public Effect effect(Flow flow) {
    return new Aarch64Effects(this).describe(flow);
  }

  /** Whether this is adr or adrp. */
  boolean formsAddress() {
    return matches(0x1f000000, 0x10000000);
  }

  long formedAddress() {
    long distance = signed(5, 19) << 2 | field(29, 2);
    return word < 0 ? (address & -PAGE_SIZE) + distance * PAGE_SIZE : address + distance;
  }

  int word() {
    return word;
  }

  boolean matches(int mask, int pattern) {
    return (word & mask) == pattern;
  }

  int field(int lowestBit, int width) {
    return word >>> lowestBit & (1 << width) - 1;
  }

  long signed(int lowestBit, int width) {
    return (long) word << (Long.SIZE - lowestBit - width) >> (Long.SIZE - width);
  }

  /** Whether this is b.cond or bc.cond. */
  boolean isConditionalBranch() {
    return matches(0xff000000, 0x54000000);
  }

  private Flow conditional(int offsetWidth) {
    target = address + signed(5, offsetWidth) * LENGTH;
    return Flow.CONDITIONAL;
  }

  /** The forms that authenticate their pointer differ only in bits that are not read here. */
  private Flow throughRegister() {
    return switch (field(21, 3)) {
      case 0 -> Flow.INDIRECT_JUMP;
      case 1 -> Flow.INDIRECT_CALL;
      case 2 -> Flow.RETURN;
      case 4, 5 -> Flow.FAR_RETURN; // eret, drps
      default -> Flow.INVALID;
    };
  }

  private Flow exception() {
    return switch (field(21, 3)) {
      case 0 -> Flow.FAR_CALL;
      case 1 -> Flow.BREAKPOINT;
      case 2 -> Flow.HALT;
      default -> Flow.PLAIN;
    };
  }
}

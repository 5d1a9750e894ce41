package dev.footfall.internal.model.code;

import java.util.Arrays;

/**
 * One unbroken stretch of a function: its bytes as they were read, and where instructions start.
 */
public final class CodePart {
  private final String name;
  private final long address;
  private final byte[] code;
  private final byte[] lengths;

  /**
   * Keeps the arrays, which must not change afterwards.
   *
   * @param lengths for each byte, the length of the instruction that starts there, or 0
   */
  public CodePart(String name, long address, byte[] code, byte[] lengths) {
    this.name = name;
    this.address = address;
    this.code = code;
    this.lengths = lengths;
  }

  /** Its symbol, for example {@code parse} or {@code parse.cold}. */
  public String name() {
    return name;
  }

  public long address() {
    return address;
  }

  public int size() {
    return code.length;
  }

  public boolean contains(long candidate) {
    return Long.compareUnsigned(candidate - address, code.length) < 0;
  }

  /** The length of the instruction that starts at an address of this part, or 0 if none does. */
  public int lengthAt(long instruction) {
    return lengths[(int) (instruction - address)];
  }

  /** Not a copy. */
  public byte[] code() {
    return code;
  }

  public byte[] bytes(long from, int length) {
    int offset = (int) (from - address);
    return Arrays.copyOfRange(code, offset, offset + length);
  }
}

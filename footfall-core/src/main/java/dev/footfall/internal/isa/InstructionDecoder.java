package dev.footfall.internal.isa;

import dev.footfall.internal.bytes.Bytes;

/**
 * Decodes one instruction at a time, without allocating. The accessors describe the last one. Not
 * thread-safe: keep one a thread.
 */
public abstract sealed class InstructionDecoder permits X86Decoder, Aarch64Decoder {
  private final byte[] window = new byte[Isa.MAX_INSTRUCTION_LENGTH];

  /**
   * Decodes the instruction at {@code code[offset]}, reading no further than {@code limit}.
   *
   * @param address where that instruction runs
   */
  public abstract Flow decode(byte[] code, int offset, int limit, long address);

  /** Decodes the instruction at {@code offset}, which runs at {@code address}. */
  public final Flow decode(Bytes code, long offset, long address) {
    int available =
        code.contains(offset, 1) ? (int) Math.min(window.length, code.size() - offset) : 0;
    if (available > 0) {
      code.copy(offset, window, 0, available);
    }
    return decode(window, 0, available, address);
  }

  /** The instruction's size in bytes, if {@link Flow#isInstruction}. */
  public abstract int length();

  /** The address that the instruction branches to, if {@link Flow#hasTarget}. */
  public abstract long target();

  /** Whether this is a filler that compilers put between blocks and functions. */
  public abstract boolean isPadding();

  /** The fixed address that the instruction reads, writes or forms, or 0. */
  public abstract long mentionedAddress();

  /** For an indirect call or jump, the fixed address that its target is loaded from, or 0. */
  public abstract long slot();

  /** For an indirect call or jump, what gives its target. This allocates. */
  public abstract Term indirectTarget();

  /** What the instruction does. This allocates. */
  public abstract Effect effect(Flow flow);
}

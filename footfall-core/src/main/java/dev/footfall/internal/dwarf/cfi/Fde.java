package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Cursor;

/**
 * A frame description entry: how to unwind from the code at {@code [start, start + size)}.
 *
 * @param lsda the address of the code's {@link ExceptionTable}, or 0
 */
public record Fde(Cie cie, long start, long size, long lsda, PlacedBytes instructions) {

  /** Parses an entry from its start address on. */
  static Fde parse(Cie cie, PlacedBytes entry) {
    PlacedBytes body =
        new PlacedBytes(entry.bytes(), entry.address(), cie.instructions().pointerSize());
    Cursor cursor = body.bytes().cursor(0);
    long start = body.pointer(cursor, cie.pointerEncoding());
    long size = body.number(cursor, cie.pointerEncoding());
    long lsda = 0;
    if (cie.augmented()) {
      long length = cursor.uleb128();
      if (length > 0) {
        lsda = body.pointer(body.bytes().cursor(cursor.position()), cie.lsdaEncoding());
      }
      cursor.skip(length);
    }
    return new Fde(cie, start, size, lsda, body.slice(cursor.position(), cursor.remaining()));
  }

  public boolean contains(long address) {
    return Long.compareUnsigned(address - start, size) < 0;
  }

  /**
   * Whether a frame is already set up at the first instruction. Such code cannot be called: it is a
   * part that was split off a function.
   */
  public boolean startsInsideFrame() {
    if (instructions.bytes().size() == 0 || cie.signalFrame()) {
      return false;
    }
    int first = instructions.bytes().u8(0);
    return switch (first) {
      case CfaProgram.DEF_CFA,
          CfaProgram.DEF_CFA_REGISTER,
          CfaProgram.DEF_CFA_OFFSET,
          CfaProgram.DEF_CFA_EXPRESSION ->
          true;
      default -> (first & CfaProgram.PRIMARY_MASK) == CfaProgram.OFFSET;
    };
  }
}

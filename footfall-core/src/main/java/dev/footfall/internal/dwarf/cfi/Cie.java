package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Cursor;

/**
 * A common information entry: what several {@link Fde}s share.
 *
 * @param pointerEncoding that of an FDE's start and of {@code DW_CFA_set_loc}'s operand
 * @param augmented whether its FDEs have a block of augmentation data
 * @param signalFrame whether the return address is the interrupted instruction itself
 * @param instructions the rules that hold before an FDE's own
 */
public record Cie(
    long codeAlignment,
    long dataAlignment,
    int returnRegister,
    int pointerEncoding,
    int lsdaEncoding,
    boolean augmented,
    boolean signalFrame,
    PlacedBytes instructions) {
  private static final int VERSION_WITH_SIZES = 4;

  /** Its instructions run again for each FDE. */
  private static final int MAX_SIZE = 1024;

  /** Parses an entry from its version field on. */
  static Cie parse(PlacedBytes body) {
    Cursor cursor = body.bytes().cursor(0);
    if (cursor.remaining() > MAX_SIZE) {
      throw cursor.malformed("a CIE has more than " + MAX_SIZE + " bytes");
    }
    int version = cursor.u8();
    if (version == 0 || version > VERSION_WITH_SIZES) {
      throw cursor.malformed("a CIE has the unknown version " + version);
    }
    String augmentation = cursor.cString();
    if (version == VERSION_WITH_SIZES) {
      int pointerSize = cursor.u8();
      if (cursor.u8() != 0 || (pointerSize != Integer.BYTES && pointerSize != Long.BYTES)) {
        throw cursor.malformed("a CIE has segments or an unusual address size");
      }
      body = new PlacedBytes(body.bytes(), body.address(), pointerSize);
    }
    long codeAlignment = cursor.uleb128();
    long dataAlignment = cursor.sleb128();
    int returnRegister = version == 1 ? cursor.u8() : (int) cursor.uleb128();
    Encodings encodings = Encodings.parse(augmentation, body, cursor);
    return new Cie(
        codeAlignment,
        dataAlignment,
        returnRegister,
        encodings.pointer,
        encodings.lsda,
        augmentation.startsWith("z"),
        augmentation.contains("S"),
        body.slice(cursor.position(), cursor.remaining()));
  }

  private record Encodings(int pointer, int lsda) {
    static Encodings parse(String augmentation, PlacedBytes body, Cursor cursor) {
      int pointer = PlacedBytes.ABSOLUTE;
      int lsda = PlacedBytes.OMITTED;
      if (!augmentation.startsWith("z")) {
        if (!augmentation.isEmpty() && !augmentation.equals("S")) {
          throw cursor.malformed("a CIE has an unknown augmentation");
        }
        return new Encodings(pointer, lsda);
      }
      long length = cursor.uleb128();
      Cursor data = body.bytes().cursor(cursor.position());
      cursor.skip(length);
      for (int i = 1; i < augmentation.length(); i++) {
        switch (augmentation.charAt(i)) {
          case 'R' -> pointer = data.u8();
          case 'L' -> lsda = data.u8();
          case 'P' -> body.pointer(data, data.u8());
          default -> {} // Flags such as S, B and G have no data.
        }
      }
      return new Encodings(pointer, lsda);
    }
  }
}

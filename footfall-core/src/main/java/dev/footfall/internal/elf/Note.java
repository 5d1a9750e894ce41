package dev.footfall.internal.elf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a note section or segment. */
public record Note(String owner, int type, Bytes description) {
  private static final int GNU_BUILD_ID = 3;
  private static final int HEADER_SIZE = 12;
  private static final int MAX_BUILD_ID_SIZE = 1024;

  /** The first GNU build id, in lower-case hexadecimal, or null. */
  public static @Nullable String buildIdAmong(List<Note> notes) {
    for (Note note : notes) {
      long size = note.description.size();
      if (note.type == GNU_BUILD_ID
          && note.owner.equals("GNU")
          && size > 0
          && size <= MAX_BUILD_ID_SIZE) {
        return HexFormat.of().formatHex(note.description.toArray(0, size));
      }
    }
    return null;
  }

  /** Adds the whole notes of {@code area} to {@code notes}. */
  public static void readAll(Bytes area, long alignment, List<Note> notes) {
    long mask = alignment == Long.BYTES ? Long.BYTES - 1 : Integer.BYTES - 1;
    Cursor in = area.cursor(0);
    while (in.remaining() >= HEADER_SIZE) {
      long ownerSize = in.u32();
      long size = in.u32();
      int type = in.i32();
      long start = (in.position() + ownerSize + mask) & ~mask;
      if (!area.contains(start, size)) {
        return;
      }
      notes.add(
          new Note(area.paddedString(in.position(), ownerSize), type, area.slice(start, size)));
      in.seek((start + size + mask) & ~mask);
    }
  }
}

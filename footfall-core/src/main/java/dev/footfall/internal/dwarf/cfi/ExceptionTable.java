package dev.footfall.internal.dwarf.cfi;

import dev.footfall.internal.bytes.Cursor;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the language-specific data that C++, C cleanups and Rust keep in {@code .gcc_except_table}.
 */
public final class ExceptionTable {
  /**
   * An exception that passes through the code at {@code [start, end)} goes to {@code landingPad}.
   */
  public record CallSite(long start, long end, long landingPad) {}

  private ExceptionTable() {}

  /**
   * The call sites of {@code fde}'s code that have a landing pad, in order of address.
   *
   * @param table the bytes from {@link Fde#lsda} on
   */
  public static List<CallSite> callSites(Fde fde, PlacedBytes table) {
    Cursor cursor = table.bytes().cursor(0);
    int padBaseEncoding = cursor.u8();
    long padBase =
        padBaseEncoding == PlacedBytes.OMITTED
            ? fde.start()
            : table.pointer(cursor, padBaseEncoding);
    if (cursor.u8() != PlacedBytes.OMITTED) {
      cursor.uleb128(); // where the types are
    }
    int encoding = cursor.u8();
    Cursor rows = cursor.slice(cursor.uleb128()).cursor(0);
    List<CallSite> sites = new ArrayList<>();
    long covered = 0;
    while (rows.hasRemaining()) {
      long start = table.number(rows, encoding);
      long size = table.number(rows, encoding);
      // For a split function, clang lets each part's table run on over those of the later parts.
      if (start < covered || size < 0 || size > fde.size() - start) {
        break;
      }
      covered = start + size;
      long pad = table.number(rows, encoding);
      rows.uleb128(); // the action
      if (pad != 0) {
        sites.add(new CallSite(fde.start() + start, fde.start() + covered, padBase + pad));
      }
    }
    return sites;
  }
}

package dev.footfall.internal.bytes;

import java.util.HashMap;
import java.util.Map;

/**
 * NUL-terminated strings by offset. Strings may overlap, so the long ones are shared, and are cut
 * short once they add up to several times the table. Thread-safe.
 */
public final class StringTable {
  private static final int SHORT = 1024;
  private static final int MOST_OVERLAP = 8;

  private final Bytes bytes;
  private final Allowance allowance;
  private final Map<Long, String> longStrings = new HashMap<>();

  public StringTable(Bytes bytes) {
    this.bytes = bytes;
    allowance = new Allowance(bytes.size(), MOST_OVERLAP);
  }

  public Bytes bytes() {
    return bytes;
  }

  public String at(long offset) {
    bytes.check(offset, 1);
    long end = bytes.indexOf(0, offset, Math.min(bytes.size(), offset + SHORT));
    return end >= 0 ? bytes.string(offset, end - offset) : longAt(offset);
  }

  private synchronized String longAt(long offset) {
    String known = longStrings.get(offset);
    if (known != null) {
      return known;
    }
    long limit = Math.min(bytes.size(), offset + allowance.left());
    long end = bytes.indexOf(0, offset, limit);
    allowance.spend((end < 0 ? limit : end) - offset);
    if (end < 0 && bytes.u8(bytes.size() - 1) != 0) {
      throw bytes.malformed(offset, "a string has no end");
    }
    if (end < 0) {
      return bytes.string(offset, Math.min(SHORT, bytes.size() - offset)).concat("...");
    }
    String string = bytes.string(offset, end - offset);
    longStrings.put(offset, string);
    return string;
  }
}

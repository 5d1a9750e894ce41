package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.Bytes;
import java.util.HexFormat;

/**
 * The build id that a file had when it was recorded.
 *
 * @param id in hexadecimal. Old recorders pad a shorter id with zeros to 20 bytes.
 */
public record BuildIdEntry(String path, String id, CpuMode mode) {
  static final int MAX_ID_SIZE = 20;
  static final int MISC_HAS_SIZE = 1 << 15;
  private static final int ID = 12;
  private static final int PATH = 36;

  /** Reads an entry with its record header, as the feature and the BUILD_ID record both have it. */
  static BuildIdEntry read(Bytes entry) {
    int misc = entry.u16(4);
    int size = (misc & MISC_HAS_SIZE) == 0 ? MAX_ID_SIZE : entry.u8(ID + MAX_ID_SIZE);
    return new BuildIdEntry(
        entry.paddedString(PATH, entry.size() - PATH), hex(entry, ID, size), CpuMode.of(misc));
  }

  static String hex(Bytes bytes, long offset, int size) {
    return HexFormat.of().formatHex(bytes.toArray(offset, Math.min(size, MAX_ID_SIZE)));
  }
}

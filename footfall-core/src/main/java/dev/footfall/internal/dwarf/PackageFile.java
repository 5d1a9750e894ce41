package dev.footfall.internal.dwarf;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** A .dwp file: the sections of many .dwo files joined, and a hash table of each unit's share. */
final class PackageFile {
  private static final int HEADER_SIZE = 16;
  private static final int GNU_VERSION = 2;

  // The DW_SECT codes. Two of them changed their meaning in DWARF 5.
  private static final int INFO = 1;
  private static final int ABBREV = 3;
  private static final int LOCATIONS = 5;
  private static final int STR_OFFSETS = 6;
  private static final int RNGLISTS = 8;

  private final ElfFile file;
  private final Bytes index;

  PackageFile(Context context, ElfFile file) {
    this.file = file;
    index = context.content(file, ".debug_cu_index");
  }

  /** The part that stands for a skeleton's .dwo file, or null if there is none. */
  @Nullable InfoSection share(Context context, Unit skeleton) {
    if (index.size() == 0) {
      return null;
    }
    Cursor in = index.cursor(0);
    boolean gnu = in.u32() == GNU_VERSION;
    long columns = in.count(in.u32(), Integer.BYTES);
    long rows = in.count(in.u32(), Integer.BYTES);
    long slots = in.count(in.u32(), Long.BYTES + Integer.BYTES);
    long row = row(skeleton.splitId(), slots);
    if (row == 0) {
      return null;
    }
    long kinds = HEADER_SIZE + slots * (Long.BYTES + Integer.BYTES);
    Bytes offsets = index.slice(kinds + row * columns * Integer.BYTES, columns * Integer.BYTES);
    Bytes sizes =
        index.slice(kinds + (rows + row) * columns * Integer.BYTES, columns * Integer.BYTES);
    InfoSection info = null;
    for (long at = 0; info == null && at < offsets.size(); at += Integer.BYTES) {
      if (index.i32(kinds + at) == INFO) {
        Bytes whole = context.content(file, ".debug_info.dwo");
        info =
            new InfoSection(context, file, whole.slice(offsets.u32(at), sizes.u32(at)), skeleton);
      }
    }
    for (long at = 0; info != null && at < offsets.size(); at += Integer.BYTES) {
      DebugSection section = sectionOf(index.i32(kinds + at), gnu);
      if (section != null) {
        info.narrow(section, offsets.u32(at), sizes.u32(at));
      }
    }
    return info;
  }

  /** The row of a unit, counted from 1; 0 if it is absent. */
  private long row(long id, long slots) {
    long step = id >>> Integer.SIZE | 1;
    for (long probe = 0; probe < slots; probe++) {
      long slot = (id + probe * step) & (slots - 1);
      long row = index.u32(HEADER_SIZE + slots * Long.BYTES + slot * Integer.BYTES);
      if (row == 0 || index.u64(HEADER_SIZE + slot * Long.BYTES) == id) {
        return row;
      }
    }
    return 0;
  }

  private static @Nullable DebugSection sectionOf(int kind, boolean gnu) {
    return switch (kind) {
      case ABBREV -> DebugSection.ABBREV;
      case LOCATIONS -> gnu ? DebugSection.LOC : DebugSection.LOCLISTS;
      case STR_OFFSETS -> DebugSection.STR_OFFSETS;
      case RNGLISTS -> gnu ? null : DebugSection.RNGLISTS;
      default -> null;
    };
  }
}

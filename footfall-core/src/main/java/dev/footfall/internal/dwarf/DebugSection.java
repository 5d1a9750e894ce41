package dev.footfall.internal.dwarf;

import java.util.Locale;

/** The sections that are read, apart from {@code .debug_info}. */
enum DebugSection {
  ABBREV,
  ADDR,
  LINE,
  LINE_STR,
  LOC,
  LOCLISTS,
  RANGES,
  RNGLISTS,
  STR,
  STR_OFFSETS;

  String sectionName(boolean split) {
    return ".debug_".concat(name().toLowerCase(Locale.ROOT)).concat(split ? ".dwo" : "");
  }
}

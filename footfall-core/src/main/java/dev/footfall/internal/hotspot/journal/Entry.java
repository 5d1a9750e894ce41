package dev.footfall.internal.hotspot.journal;

/** The kinds of entry. An entry is its kind, its length and its fields. */
final class Entry {
  /** A JVM was found: its code cache's bounds, and whether it records every inlined call. */
  static final int JVM = 0;

  /** A JVM could not be read: the reason. */
  static final int REFUSAL = 1;

  /** Names and lines. Later entries refer to it by its number, counted from 0. */
  static final int METHOD = 2;

  /** An interpreted method was at an address from some time on. */
  static final int BYTECODES = 3;

  /** Machine code was at an address from some time on. */
  static final int CODE = 4;

  private Entry() {}
}

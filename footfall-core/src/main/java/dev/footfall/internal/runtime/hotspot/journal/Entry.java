package dev.footfall.internal.runtime.hotspot.journal;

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

  /** From some time on, it is not known what code is in a range of addresses. */
  static final int CODE_GONE = 5;

  /** From some time on, it is not known what method has an address. */
  static final int METHOD_GONE = 6;

  /** A string, which later entries refer to by its number. This and the next came in version 2. */
  static final int TEXT = 7;

  /** A name and a source file, which later entries refer to by its number. */
  static final int FUNCTION = 8;

  /** A function was at an address from some time on. Its code is not kept. */
  static final int OUTLINE = 9;

  /** The frames at some addresses of an outline. */
  static final int PLACE = 10;

  /** What Java calls a thread from some time on. */
  static final int THREAD = 11;

  private Entry() {}
}

package dev.footfall.internal.model.code;

/** Bytes of a function that belong to no block. */
public record Gap(long address, int size, Kind kind) {
  /** What the bytes are. */
  public enum Kind {
    PADDING,
    JUMP_TABLE,
    /** Data, dead code, or the targets of an unresolved jump. */
    UNREACHED
  }
}

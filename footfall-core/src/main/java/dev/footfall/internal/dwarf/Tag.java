package dev.footfall.internal.dwarf;

/** The {@code DW_TAG} codes. */
public final class Tag {
  public static final int FORMAL_PARAMETER = 0x05;
  public static final int INLINED_SUBROUTINE = 0x1d;
  public static final int MODULE = 0x1e;
  public static final int SUBPROGRAM = 0x2e;
  public static final int NAMESPACE = 0x39;
  static final int CALL_SITE = 0x48;
  static final int GNU_CALL_SITE = 0x4109;

  private Tag() {}
}

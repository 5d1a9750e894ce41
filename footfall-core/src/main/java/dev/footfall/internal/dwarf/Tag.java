package dev.footfall.internal.dwarf;

/** The {@code DW_TAG} codes. */
public final class Tag {
  public static final int ARRAY_TYPE = 0x01;
  public static final int CLASS_TYPE = 0x02;
  public static final int ENUMERATION_TYPE = 0x04;
  public static final int FORMAL_PARAMETER = 0x05;
  public static final int LEXICAL_BLOCK = 0x0b;
  public static final int MEMBER = 0x0d;
  public static final int POINTER_TYPE = 0x0f;
  public static final int REFERENCE_TYPE = 0x10;
  public static final int STRUCTURE_TYPE = 0x13;
  public static final int TYPEDEF = 0x16;
  public static final int INHERITANCE = 0x1c;
  public static final int INLINED_SUBROUTINE = 0x1d;
  public static final int MODULE = 0x1e;
  public static final int SUBRANGE_TYPE = 0x21;
  public static final int BASE_TYPE = 0x24;
  public static final int CONST_TYPE = 0x26;
  public static final int SUBPROGRAM = 0x2e;
  public static final int VARIABLE = 0x34;
  public static final int VOLATILE_TYPE = 0x35;
  public static final int RESTRICT_TYPE = 0x37;
  public static final int NAMESPACE = 0x39;
  public static final int RVALUE_REFERENCE_TYPE = 0x42;
  public static final int ATOMIC_TYPE = 0x47;
  static final int CALL_SITE = 0x48;
  static final int GNU_CALL_SITE = 0x4109;

  private Tag() {}

  /** Whether it qualifies the names of the functions in it. */
  public static boolean isScope(int tag) {
    return tag == NAMESPACE || tag == CLASS_TYPE || tag == STRUCTURE_TYPE;
  }
}

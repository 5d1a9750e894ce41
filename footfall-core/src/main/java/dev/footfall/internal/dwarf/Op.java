package dev.footfall.internal.dwarf;

/** The {@code DW_OP} codes. */
public final class Op {
  public static final int ADDR = 0x03;
  public static final int DEREF = 0x06;
  public static final int CONST1U = 0x08;
  public static final int CONST1S = 0x09;
  public static final int CONST2U = 0x0a;
  public static final int CONST2S = 0x0b;
  public static final int CONST4U = 0x0c;
  public static final int CONST4S = 0x0d;
  public static final int CONST8U = 0x0e;
  public static final int CONST8S = 0x0f;
  public static final int CONSTU = 0x10;
  public static final int CONSTS = 0x11;
  public static final int DUP = 0x12;
  public static final int DROP = 0x13;
  public static final int OVER = 0x14;
  public static final int PICK = 0x15;
  public static final int SWAP = 0x16;
  public static final int ROT = 0x17;
  public static final int ABS = 0x19;
  public static final int AND = 0x1a;
  public static final int DIV = 0x1b;
  public static final int MINUS = 0x1c;
  public static final int MOD = 0x1d;
  public static final int MUL = 0x1e;
  public static final int NEG = 0x1f;
  public static final int NOT = 0x20;
  public static final int OR = 0x21;
  public static final int PLUS = 0x22;
  public static final int PLUS_UCONST = 0x23;
  public static final int SHL = 0x24;
  public static final int SHR = 0x25;
  public static final int SHRA = 0x26;
  public static final int XOR = 0x27;
  public static final int BRA = 0x28;
  public static final int EQ = 0x29;
  public static final int GE = 0x2a;
  public static final int GT = 0x2b;
  public static final int LE = 0x2c;
  public static final int LT = 0x2d;
  public static final int NE = 0x2e;
  public static final int SKIP = 0x2f;
  public static final int LIT0 = 0x30;
  public static final int REG0 = 0x50;
  public static final int BREG0 = 0x70;
  public static final int REGX = 0x90;
  public static final int FBREG = 0x91;
  public static final int BREGX = 0x92;
  public static final int PIECE = 0x93;
  public static final int DEREF_SIZE = 0x94;
  public static final int NOP = 0x96;
  public static final int CALL_FRAME_CFA = 0x9c;
  public static final int STACK_VALUE = 0x9f;
  public static final int ADDRX = 0xa1;
  public static final int ENTRY_VALUE = 0xa3;
  public static final int GNU_UNINIT = 0xf0;
  public static final int GNU_ENTRY_VALUE = 0xf3;
  public static final int GNU_ADDR_INDEX = 0xfb;

  private Op() {}
}

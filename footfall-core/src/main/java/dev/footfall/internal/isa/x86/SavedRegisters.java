package dev.footfall.internal.isa.x86;

import java.util.Arrays;

/**
 * A thread's registers as Linux hands them to a debugger, in little-endian words.
 *
 * <p>The XSAVE area is in the standard form, whose offsets are the processor's own choice. Intel
 * leaves a gap for MPX before the AVX-512 state and AMD does not, which the area's size shows.
 */
public final class SavedRegisters {
  /** The length of {@code user_regs_struct}. */
  public static final int GENERAL_WORDS = 27;

  /**
   * Where {@code user_regs_struct} has each register, in the order that instructions number them.
   */
  static final int[] GENERAL_SLOTS = {10, 11, 12, 5, 19, 4, 13, 14, 9, 8, 7, 6, 3, 2, 1, 0};

  public static final int RAX = 10;
  public static final int SYSTEM_CALL_NUMBER = 15;
  public static final int RIP = 16;
  public static final int RSP = 19;
  static final int FLAGS = 18;
  private static final int CODE_SEGMENT = 17;
  private static final int FS_BASE = 21;
  private static final int GS_BASE = 22;
  private static final long LONG_MODE_SEGMENT = 0x33;

  static final int MXCSR = 24 / Long.BYTES;
  private static final int X87 = 32 / Long.BYTES;
  static final int XMM = 160 / Long.BYTES;
  static final int COMPONENTS_IN_USE = 512 / Long.BYTES;
  static final int YMM_UPPER = 576 / Long.BYTES;
  private static final int AMD_MASKS = 832 / Long.BYTES;
  private static final int INTEL_MASKS = 1088 / Long.BYTES;
  private static final int INTEL_AVX512_END = 2688 / Long.BYTES;

  private static final int SSE_COMPONENT = 1;
  private static final int AVX_COMPONENT = 2;
  private static final int MASK_COMPONENT = 5;
  private static final int ZMM_UPPER_COMPONENT = 6;
  private static final int HIGH_ZMM_COMPONENT = 7;
  private static final int BANK = 16;
  private static final int XMM_WORDS = 2;
  private static final int YMM_WORDS = 4;

  private final long[] general;
  private final long[] extended;

  /**
   * Keeps both arrays.
   *
   * @param general {@code user_regs_struct}
   * @param extended the whole XSAVE area, or only the FXSAVE area
   */
  public SavedRegisters(long[] general, long[] extended) {
    this.general = general;
    this.extended = extended;
  }

  /** Whether {@code user_regs_struct} is that of a thread in 64-bit mode. */
  public static boolean isLongMode(long[] general) {
    return general.length == GENERAL_WORDS && general[CODE_SEGMENT] == LONG_MODE_SEGMENT;
  }

  public long instructionPointer() {
    return general[RIP];
  }

  void restore(Cpu cpu) {
    cpu.assumeAllKnown();
    for (int i = 0; i < Cpu.GENERAL_COUNT; i++) {
      cpu.generals[i] = general[GENERAL_SLOTS[i]];
    }
    cpu.rip = general[RIP];
    cpu.flags = (int) general[FLAGS];
    cpu.fsBase = general[FS_BASE];
    cpu.gsBase = general[GS_BASE];
    cpu.floats.reset((int) extended[MXCSR], (int) (extended[0] & Bits.mask(Bits.WORD)));
    int status = (int) (extended[0] >>> Short.SIZE & Bits.mask(Bits.WORD));
    cpu.stack.reset(status, (int) (extended[0] >>> Integer.SIZE), extended, X87);
    restoreVectors(cpu);
  }

  private void restoreVectors(Cpu cpu) {
    int masks = extended.length < INTEL_AVX512_END ? AMD_MASKS : INTEL_MASKS;
    int zmmUpper = masks + Cpu.MASK_COUNT;
    cpu.vectors.clear();
    Arrays.fill(cpu.masks, 0);
    if (isInUse(MASK_COMPONENT)) {
      System.arraycopy(extended, masks, cpu.masks, 0, Cpu.MASK_COUNT);
    }
    restoreBank(cpu, SSE_COMPONENT, XMM, 0, 0, XMM_WORDS);
    restoreBank(cpu, AVX_COMPONENT, YMM_UPPER, 0, XMM_WORDS, XMM_WORDS);
    restoreBank(cpu, ZMM_UPPER_COMPONENT, zmmUpper, 0, YMM_WORDS, YMM_WORDS);
    restoreBank(cpu, HIGH_ZMM_COMPONENT, zmmUpper + BANK * YMM_WORDS, BANK, 0, Lanes.WORDS);
  }

  /** A component holds {@code words} words of each of 16 registers. */
  private void restoreBank(Cpu cpu, int component, int start, int register, int word, int words) {
    for (int i = 0; i < BANK && isInUse(component); i++) {
      System.arraycopy(
          extended, start + i * words, cpu.vectors.values[register + i].words, word, words);
    }
  }

  /** A component that is not in use is all zero, whatever its place holds. */
  private boolean isInUse(int component) {
    return extended.length > COMPONENTS_IN_USE
        ? Bits.isSet(extended[COMPONENTS_IN_USE], component)
        : component == SSE_COMPONENT;
  }
}

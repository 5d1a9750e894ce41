package dev.footfall.internal.isa;

import org.jspecify.annotations.Nullable;

/**
 * The texts of some instructions, by their bytes. Nine in ten of those that read the same at any
 * address have come shortly before, and formatting one takes several times as long as finding it.
 */
final class RecentSpellings {
  private static final int SLOT_BITS = 13;
  private static final long MIXER = 0x9e3779b97f4a7c15L;

  /** Two for each slot: a 1 and then the bytes, as one number of 128 bits. */
  private final long[] keys = new long[2 << SLOT_BITS];

  private final @Nullable String[] texts = new String[1 << SLOT_BITS];
  private long high;
  private long low;
  private int slot;

  @Nullable String find(byte[] code, int offset, int limit) {
    long upper = 0;
    long lower = 1;
    for (int i = offset, end = Math.min(limit, offset + Isa.MAX_INSTRUCTION_LENGTH); i < end; i++) {
      upper = upper << Byte.SIZE | lower >>> (Long.SIZE - Byte.SIZE);
      lower = lower << Byte.SIZE | (code[i] & 0xff);
    }
    high = upper;
    low = lower;
    slot = (int) (((lower + upper * MIXER) * MIXER) >>> (Long.SIZE - SLOT_BITS));
    return keys[2 * slot] == upper && keys[2 * slot + 1] == lower ? texts[slot] : null;
  }

  /** Keeps the text of the bytes that were last looked for. */
  void keep(String text) {
    keys[2 * slot] = high;
    keys[2 * slot + 1] = low;
    texts[slot] = text;
  }
}

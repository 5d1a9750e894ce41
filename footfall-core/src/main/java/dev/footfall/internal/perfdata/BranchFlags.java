package dev.footfall.internal.perfdata;

/**
 * What the hardware said about a taken branch.
 *
 * @param cycles since the branch before, or 0
 */
public record BranchFlags(
    boolean mispredicted, boolean predicted, boolean inTransaction, boolean aborted, int cycles) {
  static BranchFlags of(long word, boolean bigEndian) {
    // Big-endian compilers allocate bit fields from the top.
    long bits = bigEndian ? Long.reverse(word) : word;
    int cycles = (int) (word >>> (bigEndian ? 44 : 4)) & 0xffff;
    return new BranchFlags(
        (bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0, cycles);
  }

  static int kindOf(long word, boolean bigEndian) {
    return (int) (word >>> (bigEndian ? 40 : 20)) & 0xf;
  }
}

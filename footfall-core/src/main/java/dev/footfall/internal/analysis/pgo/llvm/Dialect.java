package dev.footfall.internal.analysis.pgo.llvm;

import java.util.List;

/** How LLVM spells the names and positions in its profile. */
enum Dialect {
  LLVM,
  LLVM_FLOW_SENSITIVE;

  private static final List<String> LLVM_SUFFIXES = List.of(".llvm.", ".part.");
  private static final int PROBE_MARK = 7;
  private static final int PROBE_HAS_DISCRIMINATOR = 1 << 28;

  /** The part of a stored discriminator that tells a line's blocks apart. */
  int discriminator(int stored) {
    return switch (this) {
      case LLVM -> isProbe(stored) ? ofProbe(stored) : component(stored);
      case LLVM_FLOW_SENSITIVE -> stored;
    };
  }

  /** How many runs of the source one run of an unrolled or vectorized instruction stands for. */
  int duplication(int stored) {
    return this == LLVM ? Math.max(1, component(afterComponent(stored))) : 1;
  }

  /** A name without the suffixes that the compiler adds after it has read its profile. */
  String canonical(String name) {
    int dot = name.indexOf('.');
    if (dot <= 0) {
      return name;
    }
    String result = name;
    for (String suffix : LLVM_SUFFIXES) {
      int start = result.lastIndexOf('.') + 1 - suffix.length();
      result = result.startsWith(suffix, start) ? result.substring(0, start) : result;
    }
    return result;
  }

  /** Every source file has its own function of such a name, so a profile cannot tell which. */
  boolean isAmbiguous(String name) {
    return name.startsWith("__cxx_global_var_init") || name.startsWith("__tls_init");
  }

  /** LLVM packs several numbers, each as 1 bit for zero, as 7 bits or as 14. */
  private static int component(int packed) {
    if ((packed & 1) != 0) {
      return 0;
    }
    int low = (packed >>> 1) & 0x1f;
    return (packed & 0x40) == 0 ? low : ((packed >>> 2) & 0xfe0) | low;
  }

  private static int afterComponent(int packed) {
    return packed >>> ((packed & 1) != 0 ? 1 : (packed & 0x40) != 0 ? 14 : 7);
  }

  /** A call in a binary with pseudo-probes keeps its probe's number in its discriminator. */
  private static boolean isProbe(int stored) {
    return (stored & PROBE_MARK) == PROBE_MARK && stored != PROBE_MARK;
  }

  /** The number of a call's probe. */
  static int probeNumber(int stored) {
    return (stored >>> 3) & ((stored & PROBE_HAS_DISCRIMINATOR) != 0 ? 0x1fff : 0xffff);
  }

  private static int ofProbe(int stored) {
    return (stored & PROBE_HAS_DISCRIMINATOR) != 0 ? (stored >>> 16) & 0x7 : probeNumber(stored);
  }
}

package dev.footfall.internal.perfdata;

/** Whose code the CPU was running. The order is that of the values in a record header. */
public enum CpuMode {
  UNKNOWN,
  KERNEL,
  USER,
  HYPERVISOR,
  GUEST_KERNEL,
  GUEST_USER;

  /** In a call chain, values from here up are markers, not addresses. */
  private static final long FIRST_MARKER = -4095;

  public static final long MARKER_HYPERVISOR = -32;
  public static final long MARKER_KERNEL = -128;
  public static final long MARKER_USER = -512;

  /** The user part comes in a later record. The next entry is the cookie that names it. */
  public static final long MARKER_USER_DEFERRED = -640;

  private static final long MARKER_GUEST_KERNEL = -2176;
  private static final long MARKER_GUEST_USER = -2560;

  private static final CpuMode[] BY_MISC = {
    UNKNOWN, KERNEL, USER, HYPERVISOR, GUEST_KERNEL, GUEST_USER, UNKNOWN, UNKNOWN
  };

  /** The mode in a record header's {@code misc} field. */
  static CpuMode of(int misc) {
    return BY_MISC[misc & 7];
  }

  /** The inverse of {@link #of}. */
  @SuppressWarnings("EnumOrdinal") // the constants are declared in the order of their values
  public int misc() {
    return ordinal();
  }

  public static boolean isMarker(long callChainEntry) {
    return callChainEntry < 0 && callChainEntry >= FIRST_MARKER;
  }

  /** The mode of the call-chain entries after a marker. */
  public static CpuMode ofMarker(long marker) {
    if (marker == MARKER_USER || marker == MARKER_USER_DEFERRED) {
      return USER;
    }
    if (marker == MARKER_KERNEL) {
      return KERNEL;
    }
    if (marker == MARKER_HYPERVISOR) {
      return HYPERVISOR;
    }
    if (marker == MARKER_GUEST_KERNEL) {
      return GUEST_KERNEL;
    }
    return marker == MARKER_GUEST_USER ? GUEST_USER : UNKNOWN;
  }

  public boolean isGuest() {
    return this == GUEST_KERNEL || this == GUEST_USER;
  }
}

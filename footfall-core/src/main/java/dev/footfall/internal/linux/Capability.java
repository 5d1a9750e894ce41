package dev.footfall.internal.linux;

/** The parts of root's privilege that matter to a recorder. */
public enum Capability {
  IPC_LOCK(14),
  SYS_PTRACE(19),
  SYS_ADMIN(21),
  PERFMON(38);

  private final int number;

  Capability(int number) {
    this.number = number;
  }

  /** The least that allows all perf events. {@link #PERFMON} came with Linux 5.8. */
  public static Capability forPerfEvents() {
    return KernelFiles.setting("cap_last_cap", PERFMON.number) < PERFMON.number
        ? SYS_ADMIN
        : PERFMON;
  }

  public boolean isHeld() {
    String held = KernelFiles.field("/proc/self/status", "CapEff");
    return held != null && (Long.parseUnsignedLong(held, 16) >>> number & 1) != 0;
  }
}

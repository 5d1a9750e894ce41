package dev.footfall.internal.capture.process;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.KernelFiles;

/** A recorder looks up in {@code /proc} the process ids that system calls give it. */
public final class ProcessIds {
  private ProcessIds() {}

  /** Fails unless {@code /proc} is that of our own PID namespace. */
  public static void requireOwnProc() {
    // It lists our id in its own namespace, and in each one from there down to ours.
    String ids = KernelFiles.field("/proc/self/status", "NSpid");
    if (KernelFiles.field("/proc/self/status", "Pid") == null
        || (ids != null && ids.contains("\t"))) {
      throw new FootfallException(
          "/proc does not show the PID namespace that footfall runs in; mount its own with"
              + " `unshare -pf --mount-proc`, or start footfall outside the namespace");
    }
  }
}

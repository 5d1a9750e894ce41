package dev.footfall.internal.linux;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/** Explains why a file under {@code /proc/PID} could not be opened. */
final class ProcessAccess {
  private ProcessAccess() {}

  static Path file(int pid, String name) {
    return ForeignPaths.nearest(
        String.join("/", "/proc", Integer.toString(Tasks.livingThread(pid)), name));
  }

  static FootfallException failure(int pid, String what, IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return new FootfallException(
          ("process " + pid + ": no permission to read its " + what)
              + "; run as root or with CAP_SYS_PTRACE, or as its owner after"
              + " `sysctl kernel.yama.ptrace_scope=0`");
    }
    // The kernel answers ENOENT for a process that was reaped and ESRCH for one that is exiting.
    return new ProcessGoneException(pid);
  }
}

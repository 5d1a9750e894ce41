package dev.footfall.internal.runtime.go;

import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.FrameRoles;

/** How Go's threads wait. A goroutine that waits has no thread, so most of these are idle. */
final class GoRoles {
  static final FrameRoles ROLES =
      new FrameRoles()
          .with(FrameRole.LIBRARY, "(runtime|syscall|os|io|bufio)\\.", "(internal|runtime)/")
          .with(
              FrameRole.AWAITS_WORK,
              "runtime\\.(findRunnable|stopm|stoplockedm|sysmon|templateThread|notetsleepg)");

  private GoRoles() {}
}

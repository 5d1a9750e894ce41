package dev.footfall.internal.capture.stops;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;

/** The signal that the kernel sends to one thread when a descriptor becomes ready. */
record AsyncSignal(Descriptor source) {

  static final int NOBODY = 0;

  private static final int F_SETFL = 4;
  private static final int F_SETSIG = 10;
  private static final int F_SETOWN_EX = 15;
  private static final int F_OWNER_TID = 0;
  private static final int O_ASYNC = 0x2000;

  AsyncSignal sends(Signal signal) {
    control(F_SETSIG, signal.number());
    control(F_SETFL, O_ASYNC);
    return this;
  }

  void aimAt(int tid) {
    try (Arena arena = Arena.ofConfined()) {
      control(F_SETOWN_EX, arena.allocateFrom(JAVA_INT, F_OWNER_TID, tid).address());
    }
  }

  private void control(int command, long argument) {
    Syscall.FCNTL.call("cannot direct a signal", source.number(), command, argument);
  }
}

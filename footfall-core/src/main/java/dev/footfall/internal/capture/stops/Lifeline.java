package dev.footfall.internal.capture.stops;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Has the kernel send SIGCONT to a thread if this process is killed while its SIGSTOP is under way.
 * It is a pipe: whichever end the kernel closes first, the other signals its owner.
 */
final class Lifeline implements AutoCloseable {
  private final List<AsyncSignal> ends = new ArrayList<>();

  Lifeline() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment numbers = arena.allocate(JAVA_INT, 2);
      Syscall.PIPE2.call("cannot make a pipe", numbers.address(), Descriptor.O_CLOEXEC);
      for (int number : numbers.toArray(JAVA_INT)) {
        ends.add(new AsyncSignal(new Descriptor("a pipe", number)).sends(AsyncSignal.SIGCONT));
      }
    }
  }

  void tie(int tid) {
    ends.forEach(end -> end.aimAt(tid));
  }

  void untie() {
    tie(AsyncSignal.NOBODY);
  }

  @Override
  public void close() {
    untie();
    ends.forEach(end -> end.source().close());
  }
}

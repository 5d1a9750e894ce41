package dev.footfall.internal.capture.stops;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Signal;
import dev.footfall.internal.linux.Syscall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has the kernel send SIGCONT to a thread if this process is killed while its SIGSTOP is under way.
 * It is a pipe: whichever end the kernel closes first, the other signals its owner.
 */
final class Lifeline implements AutoCloseable {
  private final List<AsyncSignal> ends = new ArrayList<>();
  private @Nullable Descriptor timerAbove;

  Lifeline() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment numbers = arena.allocate(JAVA_INT, 2);
      Syscall.PIPE2.call("cannot make a pipe", numbers.address(), Descriptor.O_CLOEXEC);
      for (int number : numbers.toArray(JAVA_INT)) {
        ends.add(new AsyncSignal(new Descriptor("a pipe", number)).sends(Signal.CONT));
      }
    }
  }

  /**
   * The kernel releases a dead process's files from the highest descriptor down. A timer that went
   * after the pipe could stop the thread again, for good, so it gets a higher descriptor meanwhile.
   */
  void tie(int tid, Descriptor timer) {
    int highest = Math.max(ends.getFirst().source().number(), ends.getLast().source().number());
    timerAbove = timer.number() > highest ? null : timer.duplicateAbove(highest);
    ends.forEach(end -> end.aimAt(tid));
  }

  void untie() {
    ends.forEach(end -> end.aimAt(AsyncSignal.NOBODY));
    if (timerAbove != null) {
      timerAbove.close();
    }
  }

  @Override
  public void close() {
    untie();
    ends.forEach(end -> end.source().close());
  }
}

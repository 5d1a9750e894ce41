package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Lets one thread end another's wait in a {@link PollSet}. */
public final class Bell implements AutoCloseable {
  private final MemorySegment one = Arena.ofAuto().allocateFrom(JAVA_LONG, 1);
  private final MemorySegment count = Arena.ofAuto().allocate(JAVA_LONG);
  private final Descriptor descriptor;

  public Bell() {
    long number = Syscall.EVENTFD.call("cannot make an eventfd", 0, Descriptor.O_CLOEXEC);
    descriptor = new Descriptor("eventfd", (int) number);
  }

  /** Readable from {@link #ring} until {@link #silence}. */
  public Descriptor descriptor() {
    return descriptor;
  }

  public void ring() {
    Syscall.WRITE.call("cannot wake a thread", descriptor.number(), one.address(), Long.BYTES);
  }

  /** Blocks unless it has been rung. */
  public void silence() {
    descriptor.read(count);
  }

  @Override
  public void close() {
    descriptor.close();
  }
}

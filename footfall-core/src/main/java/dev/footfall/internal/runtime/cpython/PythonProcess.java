package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.runtime.named.Memory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads one process that runs CPython, from its fork or exec on. Thread-safe. */
final class PythonProcess implements AutoCloseable {
  /** How many reads of standing threads there were in all processes, and how many were torn. */
  record Tally(AtomicLong reads, AtomicLong torn) {}

  private static final int GLANCES = 4;

  final int pid;
  final Layout layout;
  final ThreadReader threads;
  final StandIns standIns = new StandIns();

  // Kept by Snapshots.
  volatile long restsUntil = Long.MIN_VALUE;
  volatile long lastReadNanos;

  private final ProcessMemory memory;
  private final CodeReader codes;
  private final Tally tally;

  /** Fails, with the cure, if the process is gone or may not be read. */
  PythonProcess(int pid, Layout layout, long runtime, Tally tally) {
    this.pid = pid;
    this.layout = layout;
    this.tally = tally;
    memory = ProcessMemory.open(pid);
    threads = new ThreadReader(layout, runtime, pid);
    codes = new CodeReader(layout, this::read);
  }

  /** The frames of a thread that is stopped. Null if the read was torn. */
  @Nullable RawFrames readHeld(Memory held, int tid, long stackPointer) {
    tally.reads.incrementAndGet();
    try {
      return threads.read(held, tid, stackPointer);
    } catch (TornException _) {
      tally.torn.incrementAndGet();
      return null;
    }
  }

  /** Null if the read was torn. */
  @Nullable PythonStack name(RawFrames frames) {
    try {
      return codes.name(frames);
    } catch (TornException _) {
      tally.torn.incrementAndGet();
      return null;
    }
  }

  /** The frames of a thread that may be running. Null unless two reads find the same. */
  @Nullable PythonStack glance(int tid, long stackPointer) {
    for (int i = 0; i < GLANCES; i++) {
      try {
        RawFrames frames = threads.read(this::read, tid, stackPointer);
        if (frames.isSameAs(threads.read(this::read, tid, stackPointer))) {
          return codes.name(frames);
        }
      } catch (TornException _) {
        // It runs, so the next look may fare better.
      }
    }
    return null;
  }

  /** As {@link #glance(int, long)}, for a thread that has been read before. */
  @Nullable PythonStack glance(int tid) {
    long stackPointer = threads.lastStackPointerOf(tid);
    return stackPointer == 0 ? null : glance(tid, stackPointer);
  }

  boolean isReplaced(Code code) {
    return codes.isReplaced(code);
  }

  private int read(long address, byte[] target, int at, int length) {
    try {
      return memory.readSome(address, target, at, length);
    } catch (FootfallException gone) {
      return 0;
    }
  }

  @Override
  public void close() {
    memory.close();
  }
}

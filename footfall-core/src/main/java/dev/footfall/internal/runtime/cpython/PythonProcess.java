package dev.footfall.internal.runtime.cpython;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.StaleException;
import org.jspecify.annotations.Nullable;

/** Reads one process that runs CPython, from its fork or exec on. Thread-safe. */
final class PythonProcess implements AutoCloseable {
  private static final int ATTEMPTS = 4;

  final int pid;
  final PythonLayout layout;
  final long openedAt = System.nanoTime();
  final RemoteMemory memory;
  final FrameReader threads;
  final CodeObjectReader codes;
  final GlancedStacks glanced = new GlancedStacks(this);
  final StandIns standIns = new StandIns();
  final ReadingBudget budgetOfStops = new ReadingBudget();

  private final ProcessMemory file;

  /** Fails, with the cure, if the process is gone or may not be read. */
  PythonProcess(int pid, PythonLayout layout, long runtime) {
    this.pid = pid;
    this.layout = layout;
    file = ProcessMemory.open(pid);
    memory = this::read;
    threads = new FrameReader(layout, runtime, pid);
    codes = new CodeObjectReader(layout, memory);
  }

  /** The frames of a thread that may be running. Null unless two reads find the same. */
  @Nullable PythonStack readRunning(int tid, long stackPointer) {
    for (int i = 0; i < ATTEMPTS; i++) {
      try {
        RawFrames frames = threads.read(memory, tid, stackPointer);
        if (frames.isSameAs(threads.read(memory, tid, stackPointer))) {
          return codes.name(frames);
        }
      } catch (StaleException _) {
        // It runs, so the next look may fare better.
      }
    }
    return null;
  }

  private int read(long address, byte[] target, int at, int length) {
    try {
      return file.readSome(address, target, at, length);
    } catch (FootfallException gone) {
      return 0;
    }
  }

  @Override
  public void close() {
    file.close();
  }
}

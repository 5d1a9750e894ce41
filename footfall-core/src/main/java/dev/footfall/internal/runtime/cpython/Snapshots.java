package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.capture.stops.Pace;
import dev.footfall.internal.capture.stops.StopUser;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.capture.stops.ThreadStops;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Has the running threads of Python processes stopped, and gives each process its snapshots. */
final class Snapshots implements StopUser, AutoCloseable {
  private static final int LARGEST_STACK = 1 << 20;

  /** However deep its stacks are, a process runs this many times as long as it was read. */
  private static final int RUN_PER_READ = 10;

  /** What one of the stopper's threads carries from a visit to the release. */
  private static final class Visit {
    final byte[] stack = new byte[LARGEST_STACK];
    int stackSize;
    @Nullable PythonProcess process;
    @Nullable RawFrames frames;
  }

  private final Map<Integer, PythonProcess> wanted = new ConcurrentHashMap<>();

  @SuppressWarnings("ThreadLocalUsage") // the threads end with this object
  private final ThreadLocal<Visit> visits = ThreadLocal.withInitial(Visit::new);

  private final ThreadStops stops;

  /** {@code period} is in nanoseconds of CPU time. Only {@link #close} uses the diagnostics. */
  Snapshots(long period, Diagnostics diagnostics) {
    stops = new ThreadStops(Pace.every(period), diagnostics);
    stops.add(this);
  }

  /** {@code isFollowed} is for a process whose parent was, which needs no events of its own. */
  void add(PythonProcess process, boolean isFollowed) {
    wanted.put(process.pid, process);
    if (!isFollowed) {
      stops.follow(process.pid);
    }
  }

  void remove(int pid) {
    wanted.remove(pid);
  }

  @Override
  public boolean wants(int pid) {
    PythonProcess process = wanted.get(pid);
    return process != null && System.nanoTime() >= process.restsUntil;
  }

  @Override
  public void visit(StoppedThread thread) {
    Visit visit = visits.get();
    PythonProcess process = wanted.get(thread.pid());
    visit.process = process;
    if (process == null || !thread.is64Bit()) {
      visit.process = null;
      return;
    }
    long start = System.nanoTime();
    long sp = thread.stackPointer();
    visit.frames = process.readHeld(thread::read, thread.tid(), sp);
    int size = (int) Math.min(LARGEST_STACK, process.threads.stackSizeAt(sp));
    visit.stackSize = thread.read(sp, visit.stack, 0, size);
    long end = System.nanoTime();
    process.restsUntil = end + RUN_PER_READ * Math.min(end - start, process.lastReadNanos);
    process.lastReadNanos = end - start; // the lesser of two, as one may have been preempted
  }

  @Override
  public void released(StoppedThread thread) {
    Visit visit = visits.get();
    PythonProcess process = visit.process;
    PythonStack python =
        process == null || visit.frames == null ? null : process.name(visit.frames);
    if (process == null || python == null) {
      return;
    }
    byte[] stack = Arrays.copyOf(visit.stack, visit.stackSize);
    process.standIns.add(new Snapshot(thread, stack, python));
  }

  @Override
  public void skipped(int pid, int tid) {
    PythonProcess process = wanted.get(pid);
    PythonStack python = process == null ? null : process.glance(tid);
    if (process != null && python != null) {
      process.standIns.addLesson(python);
    }
  }

  @Override
  public void close() {
    stops.close();
  }
}

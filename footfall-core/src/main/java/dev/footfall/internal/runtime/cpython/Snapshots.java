package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.capture.stops.Pace;
import dev.footfall.internal.capture.stops.StopUser;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.capture.stops.ThreadStops;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.runtime.StaleException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Has the running threads of Python processes stopped, and gives each process its snapshots. */
final class Snapshots implements StopUser, AutoCloseable {
  private static final int LARGEST_STACK = 1 << 20;

  /** How many stops have read frames, and how many of those reads were torn. */
  record Tally(AtomicLong reads, AtomicLong torn) {}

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
  private final Tally tally;

  /** {@code period} is in nanoseconds of CPU time. Only {@link #close} uses the diagnostics. */
  Snapshots(long period, Tally tally, Diagnostics diagnostics) {
    this.tally = tally;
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
    return process != null && process.budgetOfStops.allowsRead();
  }

  @Override
  public void visit(StoppedThread thread) {
    Visit visit = visits.get();
    PythonProcess process = wanted.get(thread.pid());
    visit.process = process;
    visit.frames = null;
    if (process == null || !thread.is64Bit()) {
      return;
    }
    long start = System.nanoTime();
    long sp = thread.stackPointer();
    tally.reads.incrementAndGet();
    try {
      visit.frames = process.threads.read(thread::read, thread.tid(), sp);
      int size = (int) Math.min(LARGEST_STACK, process.threads.stackSizeAt(sp));
      visit.stackSize = thread.read(sp, visit.stack, 0, size);
    } catch (StaleException _) {
      tally.torn.incrementAndGet();
    }
    process.budgetOfStops.chargeSince(start);
  }

  @Override
  public void released(StoppedThread thread) {
    Visit visit = visits.get();
    if (visit.process == null || visit.frames == null) {
      return;
    }
    try {
      PythonStack python = visit.process.codes.name(visit.frames);
      byte[] stack = Arrays.copyOf(visit.stack, visit.stackSize);
      visit.process.standIns.add(new Snapshot(thread, stack, python));
    } catch (StaleException _) {
      tally.torn.incrementAndGet();
    }
  }

  @Override
  public void skipped(int pid, int tid) {
    PythonProcess process = wanted.get(pid);
    long sp = process == null ? 0 : process.threads.lastStackPointerOf(tid);
    PythonStack python = process == null || sp == 0 ? null : process.readRunning(tid, sp);
    if (process != null && python != null) {
      process.standIns.addLesson(python);
    }
  }

  @Override
  public void close() {
    stops.close();
  }
}

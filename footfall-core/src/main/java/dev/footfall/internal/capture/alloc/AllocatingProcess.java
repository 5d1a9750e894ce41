package dev.footfall.internal.capture.alloc;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.capture.events.Breakpoints;
import dev.footfall.internal.capture.events.Counters;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.runtime.Allocator;
import dev.footfall.internal.runtime.Allocator.Allocation;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns the hits of one process's breakpoints into samples of the event {@code alloc}. */
public final class AllocatingProcess implements AutoCloseable {
  private static final long SHORTEST_COUNT_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  /** Reading every thread's count may take one part in this many of a CPU, in the long run. */
  private static final int COUNTING_PARTS = 1000;

  private static final int LEAST_COUNTS = 25;

  /** Beyond this, what the traps leave of the time is mostly noise. */
  private static final double MOST_SLOWDOWN = 4;

  private static final double TOLD_SHARE = 0.15;
  private static final long LEAST_TOLD_BYTES = 64 << 20;

  private static final class ThreadState {
    final BufferWeights weights = new BufferWeights();

    /** The time of its last hit, or of its birth. */
    long lastSeen = Long.MIN_VALUE;

    /** Those that have held it up in the current window. */
    long traps;
  }

  /** What the process had allocated at a time, and whether there was a pause since the last. */
  private record Count(long time, long bytes, boolean followsPause) {}

  private final int pid;
  private final Allocator allocator;
  private final RecordEncoder encoder;
  private final Shutter shutter;
  private final Breakpoints breakpoints;
  private final Calibration calibration = new Calibration();
  private final IntObjectHashMap<ThreadState> threads = new IntObjectHashMap<>();
  private final Map<String, Long> classAddresses = new HashMap<>();
  private final SampleValues values = new SampleValues();
  private @Nullable Count lastCount;

  /** It waits for the hits from before it, which are still on their way. */
  private @Nullable Count newCount;

  private final long startTime = System.nanoTime();
  private long nextCountTime;
  private long lastCountCost;
  private long weightSinceCount;
  private long windowStart;
  private long trapsInWindow;

  // Up to the last count.
  private long allocated;
  private long weighed;

  /**
   * Starts to sample.
   *
   * @param isNew whether the process has only just loaded its allocator
   * @param event the index of the event {@code alloc} among the counters
   */
  public AllocatingProcess(
      int pid,
      Allocator allocator,
      boolean isNew,
      Counters counters,
      int event,
      RecordEncoder encoder) {
    this.pid = pid;
    this.allocator = allocator;
    this.encoder = encoder;
    shutter = new Shutter(counters::backlog);
    breakpoints = counters.openBreakpoints(event, pid, allocator.breakpoints(), shutter::countHit);
    if (isNew) {
      lastCount = new Count(System.nanoTime(), 0, false);
    } else {
      count();
    }
    shutter.start(breakpoints, isNew);
  }

  public void threadStarted(int tid, long time) {
    ThreadState thread = new ThreadState();
    thread.weights.startEmpty();
    thread.lastSeen = time;
    threads.put(tid, thread);
  }

  public void threadEnded(int tid) {
    threads.remove(tid);
  }

  /** Writes the sample for a hit, given as the kernel took it and with its call chain. */
  public void write(Sample hit, Sample unwound) {
    if (newCount != null && hit.time() > newCount.time) {
      useNewCount();
    }
    Allocation allocation = allocator.read(hit);
    long weight = weigh(hit, allocation, shutter.windowAt(hit.time()));
    weightSinceCount += weight;
    long leaf = addressOf(allocation.type(), hit.time());
    values.at(CpuMode.USER, leaf).period(weight).caller(CpuMode.MARKER_USER).caller(leaf);
    int site = 0;
    while (site < unwound.callChainLength() && isPlumbing(unwound.callChain(site))) {
      site++;
    }
    for (int i = site; i < unwound.callChainLength(); i++) {
      values.caller(unwound.callChain(i));
    }
    encoder.at(hit.time()).sample(pid, hit.tid(), values);
  }

  private boolean isPlumbing(long entry) {
    return entry == CpuMode.MARKER_USER || allocator.isOwnFrame(entry);
  }

  private long weigh(Sample hit, Allocation allocation, Shutter.@Nullable Window window) {
    ThreadState thread = threads.get(hit.tid());
    if (thread == null) {
      thread = new ThreadState();
      threads.put(hit.tid(), thread);
    }
    if (window != null && window.start != windowStart) {
      windowStart = window.start;
      trapsInWindow = 0;
    }
    if (window == null || thread.lastSeen < window.start) {
      thread.weights.skip();
      // Where threads take turns, those before it have held it up too.
      thread.traps = trapsInWindow;
    }
    double unseenPerSeen = window == null ? 0 : window.unseenPerSeen(hit.time());
    if (window != null && unseenPerSeen > 0) {
      unseenPerSeen *= slowdown(window, hit.time(), thread.traps);
    }
    thread.lastSeen = hit.time();
    thread.traps++;
    trapsInWindow++;
    long bytes = thread.weights.weigh(allocation.size(), allocation.newBuffer());
    return calibration.weigh(bytes, unseenPerSeen);
  }

  /**
   * Traps use up a window, so what comes after them is seen less often. Those of a burst are a
   * share of the whole window, and steady ones of the time so far. Either may be, so it takes the
   * mean.
   */
  private static double slowdown(Shutter.Window window, long time, long traps) {
    double span = (time - window.start + window.length()) / 2.0;
    return span / Math.max(span - (double) traps * Breakpoints.trapNanos(), span / MOST_SLOWDOWN);
  }

  private long addressOf(String className, long time) {
    Long known = classAddresses.get(className);
    if (known != null) {
      return known;
    }
    MmapRecord mapping = AllocationEvent.mappingOf(pid, classAddresses.size(), className);
    encoder.at(time - 1).mmap(mapping);
    classAddresses.put(className, mapping.start());
    return mapping.start();
  }

  /** Call it when the hits so far have been written. */
  public void endRound() {
    useNewCount();
    if (System.nanoTime() >= nextCountTime) {
      count();
    }
    allocator.refresh();
  }

  private void count() {
    long cpuTime = Clock.THREAD_CPU_TIME.nanoseconds();
    OptionalLong bytes = allocator.allocatedBytes();
    long now = System.nanoTime();
    // The first readings also find out how to read, so the cheaper of the last two tells the cost.
    long spent = Clock.THREAD_CPU_TIME.nanoseconds() - cpuTime;
    long wait = Math.min(spent, lastCountCost) * COUNTING_PARTS;
    lastCountCost = spent;
    nextCountTime = now + Math.clamp(wait, SHORTEST_COUNT_NANOS, longestWait(now));
    if (bytes.isPresent()) {
      boolean followsPause = lastCount == null || !shutter.hasBeenOnSince(lastCount.time);
      newCount = new Count(now, bytes.getAsLong(), followsPause);
    }
  }

  /** What follows the last count is never corrected, so it must be a small part of the whole. */
  private long longestWait(long now) {
    return Math.max(SHORTEST_COUNT_NANOS, (now - startTime) / LEAST_COUNTS);
  }

  private void useNewCount() {
    if (newCount == null) {
      return;
    }
    if (lastCount != null) {
      long more = newCount.bytes - lastCount.bytes;
      allocated += more;
      weighed += weightSinceCount;
      if (newCount.followsPause) {
        calibration.count(more);
      }
    }
    calibration.skip();
    weightSinceCount = 0;
    lastCount = newCount;
    newCount = null;
  }

  /** Warns if the samples add up to much more or less than the process has counted. */
  public void tellOfGap(Diagnostics diagnostics) {
    if (Math.abs(allocated - weighed) > Math.max(LEAST_TOLD_BYTES, TOLD_SHARE * allocated)) {
      diagnostics.warn(
          ("process " + pid + ": its allocation samples add up to ")
              + (100 * weighed / Math.max(1, allocated) + "% of what it has counted itself;")
              + " record for longer or, if its threads are short or mostly idle, give it "
              + allocator.smallerBuffers());
    }
  }

  @Override
  public void close() {
    try (Allocator _ = allocator;
        Breakpoints _ = breakpoints) {
      shutter.close();
    }
  }
}

package dev.footfall.internal.capture.branches;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.x86.Burst;
import dev.footfall.internal.isa.x86.Interpreter;
import dev.footfall.internal.isa.x86.PageSource;
import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.PageReader;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.linux.Tracee;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Samples a family of processes by emulation, from {@link #start} to {@link #stop}.
 *
 * <p>One thread at a time does the work. When it is left tracing a thread that is not stopped, it
 * starts a successor and ends, since that is the only way to let go without a signal.
 */
public final class LookAhead {
  /** Bursts start in proportion to time and not to branches. Long ones even that out. */
  private static final int BURST_LENGTH = 900;

  /** Looking for threads takes at most one part in this many of the sampler's time. */
  private static final int SCAN_SHARE = 10;

  private static final long LONGEST_SCAN_GAP = TimeUnit.MILLISECONDS.toNanos(100);

  private final Interpreter interpreter = new Interpreter();
  private final PageReader pages = new PageReader(PageSource.PAGE_SIZE);
  private final BurstTally tally = new BurstTally();
  private final CompletableFuture<@Nullable RuntimeException> end = new CompletableFuture<>();
  private final Catcher catcher;
  private final Family family;
  private final Pace pace;
  private final BurstWriter writer;
  private final IntConsumer onNewCode;
  private final Diagnostics diagnostics;
  private volatile boolean stopping;
  private long nextScan = System.nanoTime();
  private long samples;

  /**
   * Nothing is sampled yet.
   *
   * @param hasTimers whether this user may open perf events
   * @param onNewCode gets the id of a process whose mappings of code differ from those last seen
   */
  public LookAhead(
      List<Integer> pids,
      Pace pace,
      boolean hasTimers,
      BurstWriter writer,
      IntConsumer onNewCode,
      Diagnostics diagnostics) {
    catcher = new Catcher(hasTimers);
    family = new Family(pids, catcher::forget);
    this.pace = pace;
    this.writer = writer;
    this.onNewCode = onNewCode;
    this.diagnostics = diagnostics;
    // Otherwise the first thread to be caught would wait for it.
    interpreter.warmUp();
  }

  public void start() {
    Thread.ofPlatform().name("footfall-look-ahead").daemon().start(this::work);
  }

  /** Waits until no thread is held, tells how it went, and returns the number of samples. */
  public long stop() {
    stopping = true;
    RuntimeException failure = end.join();
    catcher.close();
    if (failure != null) {
      diagnostics.warn("the emulation of branches ended early: " + failure);
    }
    if (tally.isEmpty()) {
      diagnostics.warn("no thread was caught running; record for longer, or raise -F");
    } else {
      diagnostics.note(tally.summary());
    }
    if (catcher.interrupts() > 0) {
      diagnostics.note(
          (Text.count(catcher.interrupts(), "stop")
                  + " could not wait for user mode, so a long read")
              + " or write may have returned early; that needs the right to open perf events");
    }
    return samples;
  }

  private void work() {
    boolean handedOver = false;
    try {
      while (!stopping) {
        LockSupport.parkNanos(pace.pause());
        if (!pass()) {
          start();
          handedOver = true;
          return;
        }
      }
    } catch (RuntimeException e) {
      end.complete(e);
    } finally {
      if (!handedOver) {
        end.complete(null);
      }
    }
  }

  /** Samples each thread that is due. Returns false if this thread may still be tracing one. */
  private boolean pass() {
    long period = pace.period();
    long start = System.nanoTime();
    if (start - nextScan >= 0) {
      family.scan(period);
      nextScan = start + Math.min(SCAN_SHARE * (System.nanoTime() - start), LONGEST_SCAN_GAP);
    }
    for (Family.Member thread : family.due(period)) {
      if (!stopping && !sample(thread, period)) {
        return false;
      }
    }
    pace.passTook(System.nanoTime() - start);
    return true;
  }

  private boolean sample(Family.Member thread, long period) {
    Tracee tracee = null;
    try {
      ThreadStatus status = ThreadStatus.read(thread.tid);
      if (status == null || !status.running() || isOurs(status.tracer())) {
        return true;
      }
      if (status.isPending(AsyncSignal.SIGCONT)) {
        return true; // the timer's SIGSTOP would discard it
      }
      tracee = Tracee.seize(thread.tid);
      Catcher.Caught caught = catcher.stop(tracee, thread.tid);
      if (caught == null) {
        return false;
      }
      Burst burst;
      try (caught) {
        burst = interpret(thread, caught);
      }
      pace.threadWasHeldFor(System.nanoTime() - caught.since);
      thread.owedNanos -= period;
      record(thread, burst, period);
      return true;
    } catch (SystemCallException | ProcessGoneException e) {
      thread.owedNanos = 0;
      if (tracee == null && e instanceof SystemCallException refusal) {
        tellOf(refusal, thread);
      }
      return tracee == null;
    }
  }

  /** A predecessor takes a moment to end. */
  private static boolean isOurs(int tracer) {
    return tracer != 0 && Tasks.name(Host.processId(), tracer) != null;
  }

  /** An exiting thread is refused too, which is no news. */
  private void tellOf(SystemCallException refusal, Family.Member thread) {
    if (!refusal.is(Errno.ESRCH) && ++thread.refusals == Family.Member.LASTING_REFUSALS) {
      diagnostics.warn(TracePermission.explain(refusal, thread.tid));
    }
  }

  /** Null if the thread is in a system call, or in code that is not interpreted. */
  private @Nullable Burst interpret(Family.Member thread, Catcher.Caught caught) {
    if (!SavedRegisters.isLongMode(caught.registers)) {
      diagnostics.warn("process " + thread.process.pid + " is left out: it is a 32-bit program");
      return null;
    } else if (caught.registers[SavedRegisters.SYSTEM_CALL_NUMBER] >= 0) {
      return null;
    }
    SavedRegisters start = new SavedRegisters(caught.registers, caught.tracee.extendedRegisters());
    PageSource memory = (address, words) -> pages.copy(thread.tid, address, words);
    return interpreter.lookAhead(start, memory, thread.process.code, BURST_LENGTH);
  }

  private void record(Family.Member thread, @Nullable Burst burst, long period) {
    if (burst == null) {
      return;
    }
    tally.add(burst);
    if (thread.process.code.takeMetNewCode()) {
      readMappings(thread);
    }
    if (burst.branchCount() > 0) {
      writer.write(thread, burst, period);
      samples++;
    }
  }

  private void readMappings(Family.Member thread) {
    List<ProcessMaps.Region> regions;
    try {
      regions = ProcessMaps.read(thread.tid).regions();
    } catch (FootfallException gone) {
      return;
    }
    boolean changed = !codeIn(regions).equals(codeIn(thread.process.regions));
    thread.process.regions = regions;
    if (changed) {
      onNewCode.accept(thread.process.pid);
    }
  }

  private static List<ProcessMaps.Region> codeIn(List<ProcessMaps.Region> regions) {
    return regions.stream().filter(ProcessMaps.Region::isExecutable).toList();
  }
}

package dev.footfall.internal.capture.stops;

import dev.footfall.internal.capture.events.CoveredCpus;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stops the threads of chosen processes, and shows each stop to every user that wants it. */
public final class ThreadStops implements AutoCloseable {
  private final Pace pace;
  private final Diagnostics diagnostics;
  private final Catcher catcher;
  private final CollectorPriority collector = new CollectorPriority();
  private final Crew crew = new Crew();
  private final SwitchEvents switches = new SwitchEvents();
  private final List<CpuWatch> watches = new ArrayList<>();
  private @Nullable Interrupter interrupter;
  private boolean looksForCpus;
  private boolean closed;

  /** Only {@link #close} uses the diagnostics. */
  public ThreadStops(Pace pace, Diagnostics diagnostics) {
    this.pace = pace;
    this.diagnostics = diagnostics;
    catcher = new Catcher(pace);
  }

  public void add(StopUser user) {
    catcher.add(user);
  }

  /**
   * Begins on the threads of a process, and on all threads and processes that they start.
   *
   * @throws dev.footfall.internal.linux.SystemCallException if perf events are refused
   */
  public synchronized void follow(int pid) {
    if (closed) {
      return;
    }
    switches.follow(pid);
    collector.raise();
    if (!looksForCpus) {
      looksForCpus = true;
      crew.start(this::lookForNewCpus);
    }
    watchNewLogs();
  }

  private void lookForNewCpus() {
    while (crew.rest(2 * CoveredCpus.LOOK_NANOS)) {
      synchronized (this) {
        if (!closed) {
          switches.coverNewCpus();
          watchNewLogs();
        }
      }
    }
  }

  private void watchNewLogs() {
    List<SwitchLog> logs = switches.logs();
    for (SwitchLog log : logs.subList(watches.size(), logs.size())) {
      watches.add(new CpuWatch(log, catcher, pace, crew));
      watches.getLast().start();
    }
  }

  /**
   * Takes the place of {@link #follow} where perf events are forbidden. A thread is then stopped
   * wherever it is, which can cut a long read or write short.
   */
  public synchronized void followWithoutPerfEvents(List<Integer> pids) {
    interrupter = new Interrupter(pids, catcher, pace, crew);
    interrupter.start();
  }

  /** Waits until no thread is held, and tells what went wrong. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    Throwable failure = crew.dismiss();
    catcher.close();
    switches.close();
    collector.close();
    if (failure != null) {
      diagnostics.warn("the sampling of stopped threads ended early: " + failure);
    }
    catcher.refusals().forEach(diagnostics::warn);
    if (interrupter != null) {
      interrupter.tellOfRisk(diagnostics);
    }
  }
}

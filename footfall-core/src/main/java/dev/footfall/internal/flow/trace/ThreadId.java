package dev.footfall.internal.flow.trace;

/**
 * A traced thread.
 *
 * @param cpu tells apart the idle threads, and the unknown ones, of different CPUs; otherwise -1
 */
public record ThreadId(int pid, int tid, int cpu) {
  /** The thread of a raw trace, which has no ids. */
  public static final ThreadId SOLE = new ThreadId(0, 0, -1);

  public static ThreadId of(int pid, int tid, int cpu) {
    return new ThreadId(pid, tid, tid > 0 ? -1 : cpu);
  }

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof ThreadId id && id.pid == pid && id.tid == tid && id.cpu == cpu;
  }

  @Override
  public int hashCode() {
    return 31 * tid + cpu;
  }
}

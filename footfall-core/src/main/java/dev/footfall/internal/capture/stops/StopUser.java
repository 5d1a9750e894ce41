package dev.footfall.internal.capture.stops;

/** Looks at stopped threads. Several threads may call it at once, each about another thread. */
public interface StopUser {
  /** A process that no user wants is not touched. */
  boolean wants(int pid);

  /** The thread waits until this returns. */
  void visit(StoppedThread thread);

  /** Follows {@link #visit} on the same thread of ours, once the stopped one runs again. */
  default void released(StoppedThread thread) {}

  /** A thread was due, and was not stopped because it stayed in the kernel or went to sleep. */
  default void skipped(int pid, int tid) {}
}

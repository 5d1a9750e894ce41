package dev.footfall.internal.capture.stops;

import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** The threads that were stopped last. Each keeps a descriptor open. Thread-safe. */
final class Subjects implements AutoCloseable {
  private static final int MOST = 256;

  private final SequencedMap<Integer, Subject> idle = new LinkedHashMap<>();

  /** Throws a {@link dev.footfall.internal.linux.SystemCallException} if it can have no timer. */
  Subject take(int pid, int tid) {
    Subject known;
    synchronized (this) {
      known = idle.remove(tid);
    }
    return known != null ? known : new Subject(pid, tid);
  }

  synchronized void giveBack(Subject subject, boolean neverStopped) {
    if (neverStopped && subject.timer.ranNanos() == 0) {
      subject.timer.close(); // it may be that of an earlier thread with this id
      return;
    }
    idle.putLast(subject.tid, subject);
    if (idle.size() > MOST) {
      idle.pollFirstEntry().getValue().timer.close();
    }
  }

  @Override
  public synchronized void close() {
    idle.values().forEach(subject -> subject.timer.close());
  }
}

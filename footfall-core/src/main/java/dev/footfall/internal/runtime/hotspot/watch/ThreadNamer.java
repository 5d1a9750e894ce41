package dev.footfall.internal.runtime.hotspot.watch;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.model.ThreadPools;
import dev.footfall.internal.runtime.hotspot.Reuse;
import dev.footfall.internal.runtime.hotspot.ThreadReader;
import dev.footfall.internal.runtime.hotspot.ThreadReader.JavaThread;
import dev.footfall.internal.runtime.hotspot.journal.JournalWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives the journal the Java names of one JVM's threads.
 *
 * <p>A thread that renames itself tells the kernel, so a name that is read holds from the kernel's
 * last record on. It is written a round later, when no newer record can be under way. A rename by
 * another thread leaves no record, so threads that are being sampled are read again now and then.
 */
final class ThreadNamer {
  private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** A reading goes through all threads, so it comes the rarer the more there are. */
  private static final long PAUSE_PER_THREAD_NANOS = TimeUnit.MICROSECONDS.toNanos(300);

  /** A thread may take this long to become Java's. The collector's threads never do. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final class Followed {
    final int tid;

    /** Its id as the JVM knows it; 0 until that is needed. */
    int ownTid;

    /** The times of the kernel's records, for which the Java name is still to be written. */
    long born = NEVER;

    long renamed = NEVER;
    boolean mayBeCut;

    /** The time of its first sample since the sampled threads were last read. */
    long sampledSince = NEVER;

    long giveUpAt = Long.MAX_VALUE;
    @Nullable JavaThread read;
    long readAt;
    long readHoldsFrom;
    @Nullable JavaThread written;
    long writtenFrom;

    Followed(int tid) {
      this.tid = tid;
    }

    boolean isAwaited() {
      return born != NEVER || renamed != NEVER;
    }
  }

  private static final long NEVER = Long.MIN_VALUE;

  private final JournalWriter journal;
  private final Carriers carriers;
  private final IntObjectHashMap<Followed> threads = new IntObjectHashMap<>();
  private final Set<Followed> awaited = new LinkedHashSet<>();
  private final Set<Followed> sampled = new LinkedHashSet<>();
  private final List<Followed> justRead = new ArrayList<>();
  private final boolean hasOwnIds;
  private long nextReading = NEVER;
  private long nextRecheck = NEVER;
  private volatile long lastMiss = NEVER;

  ThreadNamer(int pid, JournalWriter journal, Carriers carriers) {
    this.carriers = carriers;
    this.journal = journal;
    hasOwnIds = Tasks.idInOwnNamespace(pid) != pid;
  }

  /** When a thread last ended before its name was read, and the kernel's may be cut. */
  long lastMiss() {
    return lastMiss;
  }

  void born(int tid, long time) {
    Followed thread = follow(tid);
    thread.born = time;
    awaited.add(thread);
  }

  void renamed(int tid, String kernelName, long time) {
    Followed thread = follow(tid);
    if (time > thread.readAt) {
      write(thread);
    }
    // The name with which a thread starts also stands for the moment before it has taken it.
    thread.born = thread.renamed == NEVER ? thread.born : NEVER;
    thread.read = null;
    thread.written = null;
    thread.renamed = time;
    thread.mayBeCut = ThreadPools.mayBeCut(kernelName);
    thread.giveUpAt = Long.MAX_VALUE;
    awaited.add(thread);
  }

  void sampled(int tid, long time) {
    Followed thread = follow(tid);
    if (sampled.add(thread)) {
      thread.sampledSince = time;
    }
  }

  void ended(int tid) {
    carriers.remove(tid);
    Followed thread = threads.remove(tid);
    if (thread != null) {
      write(thread);
      if (thread.isAwaited() && thread.mayBeCut && thread.sampledSince != NEVER) {
        lastMiss = Reuse.now();
      }
      awaited.remove(thread);
      sampled.remove(thread);
    }
  }

  private Followed follow(int tid) {
    Followed thread = threads.get(tid);
    if (thread == null) {
      thread = new Followed(tid);
      threads.put(tid, thread);
    }
    return thread;
  }

  /** Writes what the last round read, and reads what is due. It throws what {@code jvm} does. */
  void endRound(ThreadReader jvm) {
    flush();
    long now = Reuse.now();
    boolean rechecks = now >= nextRecheck && !sampled.isEmpty();
    if (now < nextReading || (awaited.isEmpty() && !rechecks)) {
      return;
    }
    Map<Integer, Followed> due = new HashMap<>();
    awaited.forEach(thread -> due.put(ownTidOf(thread), thread));
    if (rechecks) {
      sampled.forEach(thread -> due.put(ownTidOf(thread), thread));
    }
    Map<Integer, JavaThread> found = jvm.read(due.keySet());
    long readAt = Reuse.now();
    due.forEach((ownTid, thread) -> take(thread, found.get(ownTid), readAt));
    if (rechecks) {
      sampled.clear();
      nextRecheck = readAt + RECHECK_NANOS;
    }
    nextReading = readAt + threads.size() * PAUSE_PER_THREAD_NANOS;
  }

  private int ownTidOf(Followed thread) {
    if (thread.ownTid == 0) {
      thread.ownTid = hasOwnIds ? Tasks.idInOwnNamespace(thread.tid) : thread.tid;
    }
    return thread.ownTid;
  }

  private void take(Followed thread, @Nullable JavaThread found, long readAt) {
    if (found != null && found.isCarrier()) {
      carriers.add(thread.tid, found.address());
    }
    if (found == null) {
      thread.giveUpAt = Math.min(thread.giveUpAt, readAt + PATIENCE_NANOS);
      if (readAt > thread.giveUpAt) {
        awaited.remove(thread);
      }
    } else if (thread.written == null || !found.name().equals(thread.written.name())) {
      thread.read = found;
      thread.readAt = readAt;
      thread.readHoldsFrom =
          thread.isAwaited()
              ? Math.max(thread.born, thread.renamed)
              : Math.max(thread.sampledSince, thread.writtenFrom);
      justRead.add(thread);
    }
  }

  void flush() {
    justRead.forEach(this::write);
    justRead.clear();
  }

  private void write(Followed thread) {
    if (thread.read == null) {
      return;
    }
    if (thread.born != NEVER && thread.renamed > thread.born) {
      writeFrom(thread.born, thread, thread.read);
    }
    writeFrom(thread.readHoldsFrom, thread, thread.read);
    thread.read = null;
    thread.born = NEVER;
    thread.renamed = NEVER;
    awaited.remove(thread);
  }

  private void writeFrom(long time, Followed thread, JavaThread name) {
    journal.thread(thread.tid, time, name.name(), name.isCarrier());
    thread.written = name;
    thread.writtenFrom = time;
  }

  /** Gives a new file the names of the living threads. */
  void beginFile() {
    for (var each : threads.values()) {
      Followed thread = each.value;
      if (thread.written != null) {
        writeFrom(thread.writtenFrom, thread, thread.written);
      }
    }
  }
}

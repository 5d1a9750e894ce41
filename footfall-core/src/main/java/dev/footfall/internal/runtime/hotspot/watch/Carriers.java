package dev.footfall.internal.runtime.hotspot.watch;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.runtime.hotspot.ChunkReader;
import dev.footfall.internal.runtime.hotspot.FrozenFrames;
import dev.footfall.internal.runtime.hotspot.ThreadReader;
import dev.footfall.internal.runtime.hotspot.ThreadReader.JavaThread;
import dev.footfall.internal.runtime.hotspot.stack.JvmCode.Readings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run one JVM's virtual threads, and what was read of those just after their
 * samples. It waits here until the samples are unwound. Any thread may call {@link #glanceAt}.
 */
final class Carriers {
  /** How many samples get a glance, after the last that needed one. */
  private static final int GLANCES_PER_NEED = 10_000;

  private static final int MOST_WAITING_WORDS = 1 << 19;

  private static final class Carrier {
    final long address;
    private final List<FrozenFrames> readings = new ArrayList<>();
    private int waitingWords;

    Carrier(long address) {
      this.address = address;
    }

    synchronized void add(FrozenFrames reading) {
      if (waitingWords < MOST_WAITING_WORDS) {
        readings.add(reading);
        waitingWords += sizeOf(reading);
      }
    }

    synchronized @Nullable FrozenFrames firstAfter(long time) {
      for (FrozenFrames reading : readings) {
        if (reading.from() >= time) {
          return reading;
        }
      }
      return null;
    }

    synchronized @Nullable FrozenFrames lastBefore(long time) {
      for (FrozenFrames reading : readings.reversed()) {
        if (reading.until() <= time) {
          return reading;
        }
      }
      return null;
    }

    synchronized void dropAllButLastBefore(long time) {
      int count = 0;
      while (count + 1 < readings.size() && readings.get(count + 1).until() <= time) {
        waitingWords -= sizeOf(readings.get(count++));
      }
      readings.subList(0, count).clear();
    }

    private static int sizeOf(FrozenFrames reading) {
      return reading.stack().length + reading.wordCount();
    }
  }

  private final Map<Integer, Carrier> byTid = new ConcurrentHashMap<>();
  private final Queue<ChunkReader> idleReaders = new ConcurrentLinkedQueue<>();
  private final Supplier<ChunkReader> newReader;
  private volatile boolean isUnreadable;
  private final AtomicInteger glancesLeft = new AtomicInteger();

  Carriers(Supplier<ChunkReader> newReader) {
    this.newReader = newReader;
  }

  /** {@code address} is that of the JVM's {@code JavaThread}. */
  void add(int tid, long address) {
    if (byTid.putIfAbsent(tid, new Carrier(address)) == null) {
      glancesLeft.set(GLANCES_PER_NEED);
      glanceAt(tid);
    }
  }

  /** Finds those of a JVM that is already running, before its first sample. */
  void addAllOf(int pid, ThreadReader jvm) {
    Map<Integer, Integer> byOwnId = new HashMap<>();
    Tasks.threads(pid).forEach(tid -> byOwnId.put(Tasks.idInOwnNamespace(tid), tid));
    try {
      Map<Integer, JavaThread> threads = jvm.read(byOwnId.keySet());
      byOwnId.forEach((ownId, tid) -> {
        JavaThread thread = threads.get(ownId);
        if (thread != null && thread.isCarrier()) {
          add(tid, thread.address());
        }
      });
    } catch (FootfallException collecting) {
      // They are found with their names.
    }
  }

  void remove(int tid) {
    byTid.remove(tid);
  }

  boolean wantsGlances() {
    return !isUnreadable && glancesLeft.get() > 0;
  }

  /** Reads a thread that has just been sampled, if it is a carrier. */
  void glanceAt(int tid) {
    if (glancesLeft.get() > 0) {
      glancesLeft.decrementAndGet();
    }
    Carrier carrier = byTid.get(tid);
    ChunkReader reader = carrier == null ? null : takeReader();
    if (carrier == null || reader == null) {
      return;
    }
    try {
      FrozenFrames reading = reader.read(carrier.address);
      if (reading != null) {
        carrier.add(reading);
      }
    } catch (FootfallException movingOrGone) {
      // The sample's stack is cut, and the report counts it.
    } finally {
      idleReaders.add(reader);
    }
  }

  private @Nullable ChunkReader takeReader() {
    ChunkReader idle = idleReaders.poll();
    try {
      return idle != null || isUnreadable ? idle : newReader.get();
    } catch (FootfallException unknownBuildOrGone) {
      isUnreadable = true;
      return null;
    }
  }

  /** For a sample whose walk has reached the frames in the heap. */
  @Nullable Readings around(int tid, long time) {
    glancesLeft.set(GLANCES_PER_NEED);
    Carrier carrier = byTid.get(tid);
    if (carrier == null) {
      return null;
    }
    if (carrier.firstAfter(time) == null) {
      glanceAt(tid);
    }
    FrozenFrames after = carrier.firstAfter(time);
    return after == null ? null : new Readings(carrier.lastBefore(time), after);
  }

  /** No sample from before this time is still to come. */
  void forgetBefore(long time) {
    byTid.values().forEach(carrier -> carrier.dropAllButLastBefore(time));
  }
}

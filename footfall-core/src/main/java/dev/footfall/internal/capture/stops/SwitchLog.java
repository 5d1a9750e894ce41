package dev.footfall.internal.capture.stops;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.footfall.internal.capture.events.Ring;
import dev.footfall.internal.capture.events.RingSizes;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.RecordType;
import java.lang.foreign.Arena;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * When the followed threads came to one CPU and left it. The kernel writes backwards and over the
 * oldest records, so nobody needs to keep up with it. Each record ends in a thread and a time.
 */
final class SwitchLog {
  /** A thread, its process, and when it was last known to be runnable. */
  record Runner(int pid, int tid, long time) {}

  private static final int NOBODY = 0;
  private static final int DATA_SIZE = 16 << 10;
  private static final int HEAD = 1024;
  private static final int MISC = 4;
  private static final int SIZE = 6;
  private static final int PID_FROM_END = 16;
  private static final int TID_FROM_END = 12;
  private static final int TIME_FROM_END = 8;
  private static final int SMALLEST_RECORD = 24;
  private static final int MISC_OUT = 1 << 13;
  private static final int MISC_PREEMPTED = 1 << 14;

  final int cpu;
  private final ByteBuffer ring;
  private final int dataStart;
  private final int dataSize;

  SwitchLog(int cpu, ByteBuffer ring, int dataStart) {
    this.cpu = cpu;
    this.ring = ring.order(ByteOrder.nativeOrder());
    this.dataStart = dataStart;
    dataSize = ring.capacity() - dataStart;
  }

  static SwitchLog map(int cpu, Descriptor event, Arena arena) {
    long size = (long) Ring.PAGE_SIZE + Math.max(Ring.PAGE_SIZE, DATA_SIZE);
    try {
      return new SwitchLog(
          cpu,
          event.map(0, size, Descriptor.PROT_READ, Descriptor.MAP_SHARED, arena).asByteBuffer(),
          Ring.PAGE_SIZE);
    } catch (SystemCallException e) {
      throw e.is(Errno.EPERM) ? e.withCure(RingSizes.cure()) : e;
    }
  }

  /** The thread that has the CPU or was the last to be preempted; null if it slept or ended. */
  @Nullable Runner runner() {
    long head = head();
    int type = ring.getInt(index(head));
    boolean runs = type == RecordType.FORK || isArrival(head) || has(head, MISC_PREEMPTED);
    if (head == 0 || !runs) {
      return null;
    }
    return new Runner(
        ring.getInt(index(head + sizeAt(head) - PID_FROM_END)), threadAt(head), timeAt(head));
  }

  /** The time of the newest record, or {@code ifNone}. */
  long latest(long ifNone) {
    long head = head();
    return head == 0 ? ifNone : timeAt(head);
  }

  /** How long each thread ran in a span that ends now; scaled up where the log is too short. */
  IntLongHashMap runTimes(long since, long now) {
    IntLongHashMap times = new IntLongHashMap();
    long head = head();
    long end = Math.min(0, head + dataSize);
    long later = now;
    int runner = head != 0 && isArrival(head) ? threadAt(head) : NOBODY;
    for (long at = head; at != 0 && later > since; at += sizeAt(at)) {
      if (at + SMALLEST_RECORD > end || sizeAt(at) < SMALLEST_RECORD || at + sizeAt(at) > end) {
        double scale = (double) (now - since) / Math.max(1, now - later);
        for (IntLongCursor time : times) {
          times.values[time.index] = (long) (time.value * scale);
        }
        return times;
      }
      long time = Math.clamp(timeAt(at), since, later);
      if (runner != NOBODY) {
        times.addTo(runner, later - time);
      }
      later = time;
      runner = isArrival(at) ? NOBODY : threadAt(at);
    }
    if (runner != NOBODY) {
      times.addTo(runner, later - since);
    }
    return times;
  }

  private int threadAt(long record) {
    return ring.getInt(index(record + sizeAt(record) - TID_FROM_END));
  }

  private boolean isArrival(long record) {
    return ring.getInt(index(record)) == RecordType.SWITCH && !has(record, MISC_OUT);
  }

  private boolean has(long record, int flag) {
    return (ring.getShort(index(record + MISC)) & flag) != 0;
  }

  private int sizeAt(long record) {
    return ring.getShort(index(record + SIZE)) & -Long.BYTES;
  }

  private long timeAt(long record) {
    return ring.getLong(index(record + sizeAt(record) - TIME_FROM_END)) + TimeNamespace.OWN_OFFSET;
  }

  /** Where the newest record starts. It counts down from 0. */
  private long head() {
    long head = ring.getLong(HEAD);
    VarHandle.acquireFence();
    return head;
  }

  private int index(long position) {
    return dataStart + ((int) position & (dataSize - 1));
  }
}

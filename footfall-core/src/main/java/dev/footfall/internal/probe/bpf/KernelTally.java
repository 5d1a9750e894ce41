package dev.footfall.internal.probe.bpf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Errno;
import dev.footfall.internal.linux.ResourceLimit;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.SystemCallException;
import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One probe's count, or one function's times, kept by the kernel. A program on a probe runs for
 * just those processes that have an event open on it, and those events then see nothing.
 */
public final class KernelTally {
  private static final int CREATE_MAP = 0;
  private static final int LOOK_UP = 1;
  private static final int LOAD_PROGRAM = 5;
  private static final int ARRAY_PER_CPU = 6;
  private static final int EVICTING_HASH = 9;
  private static final int PROBE_PROGRAM = 2;
  private static final long SET_PROGRAM = 0x40042408L;
  private static final int ANY_CPU = -1;

  /** Past this, the oldest are forgotten. Most of those have ended without returning. */
  private static final int CALLS_UNDER_WAY = 1 << 16;

  /** What was seen. There are no times unless calls were timed. */
  public record Totals(long hits, Histogram times) {}

  private final Deque<Descriptor> owned = new ArrayDeque<>();
  private final boolean isTimed;
  private final int cpus;
  private final Descriptor totals;

  private KernelTally(boolean isTimed) {
    this.isTimed = isTimed;
    cpus = Cpus.possible();
    if (cpus == 0) {
      throw new FootfallException("cannot tell how many CPUs there may be");
    }
    totals =
        map(ARRAY_PER_CPU, Integer.BYTES, isTimed ? Programs.FIRST_BUCKET + Histogram.BUCKETS : 1);
  }

  /**
   * Starts to count. Null if this kernel or this user cannot.
   *
   * @param entry the id of a probe's event
   * @param exit that of the kernel's return probe that ends its calls, or null to count only
   * @param pid any of the processes that are probed
   */
  public static @Nullable KernelTally start(long entry, @Nullable Long exit, int pid) {
    KernelTally tally = null;
    try {
      tally = new KernelTally(exit != null);
      if (exit == null) {
        tally.attach(Programs.count(tally.totals), entry, pid);
      } else {
        Descriptor starts = tally.map(EVICTING_HASH, Programs.CALL_SIZE, CALLS_UNDER_WAY);
        tally.attach(Programs.leave(tally.totals, starts), exit, pid);
        tally.attach(Programs.enter(tally.totals, starts), entry, pid);
      }
      return tally;
    } catch (FootfallException e) {
      if (tally != null) {
        tally.closeAllBut(0);
      }
      return null;
    }
  }

  /** Stops counting and frees everything. Call it once. */
  public Totals finish() {
    closeAllBut(1);
    try {
      return new Totals(read(Programs.HITS).sum(), isTimed ? times() : new Histogram());
    } finally {
      closeAllBut(0);
    }
  }

  private Histogram times() {
    long longest = read(Programs.LONGEST).max().orElse(0);
    long shortest =
        read(Programs.FLIPPED_SHORTEST)
            .filter(bits -> bits != 0)
            .map(bits -> ~bits)
            .min()
            .orElse(0);
    return Histogram.of(
        bucket -> read(Programs.FIRST_BUCKET + bucket).sum(),
        read(Programs.SUM).sum(),
        shortest,
        longest);
  }

  /** A total's value on each CPU. */
  private LongStream read(int place) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocate(JAVA_LONG, cpus);
      long key = arena.allocateFrom(JAVA_INT, place).address();
      call(LOOK_UP, new ByteSink().u64(totals.number()).u64(key).u64(values.address()));
      return LongStream.of(values.toArray(JAVA_LONG));
    }
  }

  private Descriptor map(int type, int keySize, int entries) {
    return create(CREATE_MAP, new ByteSink().u32(type).u32(keySize).u32(Long.BYTES).u32(entries));
  }

  private void attach(byte[] code, long event, int pid) {
    Descriptor program;
    try (Arena arena = Arena.ofConfined()) {
      ByteSink request = new ByteSink().u32(PROBE_PROGRAM).u32(code.length / Long.BYTES);
      request.u64(arena.allocateFrom(JAVA_BYTE, code).address());
      program = create(LOAD_PROGRAM, request.u64(arena.allocateFrom("Apache-2.0").address()));
    }
    byte[] attr =
        new AttrBuilder(EventAttr.TYPE_TRACEPOINT, event).flags(AttrBuilder.DISABLED).toArray();
    Descriptor holder = Descriptor.openPerfEvent("a probe", attr, pid, ANY_CPU);
    owned.push(holder);
    holder.ioctl("cannot attach a BPF program", SET_PROGRAM, program.number());
  }

  private Descriptor create(int command, ByteSink request) {
    long number;
    try {
      number = call(command, request);
    } catch (SystemCallException e) {
      if (!e.is(Errno.EPERM)) {
        throw e;
      }
      // Before Linux 5.11 it is locked memory, even for root, and the rings count towards that too.
      ResourceLimit.LOCKED_MEMORY.lift();
      number = call(command, request);
    }
    Descriptor created = new Descriptor("a BPF object", (int) number);
    owned.push(created);
    return created;
  }

  /** The latest go first, and the totals last. */
  private void closeAllBut(int count) {
    while (owned.size() > count) {
      owned.pop().close();
    }
  }

  private static long call(int command, ByteSink request) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, request.toArray()).address();
      return Syscall.BPF.call("cannot use BPF", command, address, request.size());
    }
  }
}

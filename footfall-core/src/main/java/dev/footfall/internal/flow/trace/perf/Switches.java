package dev.footfall.internal.flow.trace.perf;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.flow.trace.Schedule;
import dev.footfall.internal.flow.trace.ThreadId;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out from a recording's records which thread each stream belongs to at each time. */
final class Switches {
  private static final int MISC_SWITCH_OUT = 1 << 13;

  /** Null stands for a thread that the record does not name. */
  private record Change(long time, @Nullable ThreadId from, @Nullable ThreadId to)
      implements Comparable<Change> {
    @Override
    public int compareTo(Change other) {
      return Long.compare(time, other.time);
    }
  }

  private record Traced(long time, int cpu, int from, int to) {}

  private final List<Traced> traced = new ArrayList<>();
  private final IntObjectHashMap<List<Change>> changesByCpu = new IntObjectHashMap<>();
  private final IntIntHashMap processes = new IntIntHashMap();

  void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.COMM, RecordType.MMAP, RecordType.MMAP2 -> named(record, 0, 4);
      case RecordType.FORK, RecordType.EXIT -> named(record, 0, 8);
      case RecordType.ITRACE_START -> add(record, null, named(record, 0, 4));
      case RecordType.SWITCH -> addSwitch(record, null);
      case RecordType.SWITCH_CPU_WIDE -> addSwitch(record, named(record, 0, 4));
      default -> {}
    }
  }

  /** A sample of the scheduler's tracepoint, which is taken in the thread that leaves. */
  void accept(Sample sample, int nextTid) {
    if (sample.pid() >= 0 && sample.tid() >= 0) {
      processes.put(sample.tid(), sample.pid());
    }
    traced.add(new Traced(sample.time(), sample.cpu(), sample.tid(), nextTid));
  }

  /** Ends the input. Only now is the process of each thread known that the tracepoint named. */
  void finish() {
    for (Traced change : traced) {
      add(
          change.cpu,
          new Change(change.time, known(change.from, change.cpu), known(change.to, change.cpu)));
    }
  }

  private ThreadId known(int tid, int cpu) {
    return ThreadId.of(processes.getOrDefault(tid, tid), tid, cpu);
  }

  Schedule schedule(AuxStream stream) {
    ThreadId first = known(stream.tid(), stream.cpu);
    List<Change> changes = stream.cpu < 0 ? null : changesByCpu.get(stream.cpu);
    if (changes == null) {
      return Schedule.of(first);
    }
    changes.sort(null);
    Change earliest = changes.getFirst();
    first = earliest.from != null ? earliest.from : earliest.to != null ? earliest.to : first;
    List<Schedule.Switch> switches = new ArrayList<>();
    Change before = null;
    for (Change change : changes) {
      if (change.to != null) {
        // Tracing of a thread starts a little before the kernel notes it. Nothing else is traced
        // between one thread's leaving and the next one's coming, so that time can be the next's.
        long time = before != null && before.to == null ? before.time + 1 : change.time;
        switches.add(new Schedule.Switch(Math.min(time, change.time), change.to));
      }
      before = change;
    }
    return new Schedule(first, switches);
  }

  private void addSwitch(PerfRecord record, @Nullable ThreadId other) {
    ThreadId own = thread(record.pid(), record.tid(), record);
    boolean leaves = (record.misc() & MISC_SWITCH_OUT) != 0;
    add(record, leaves ? own : other, leaves ? other : own);
  }

  private void add(PerfRecord record, @Nullable ThreadId from, @Nullable ThreadId to) {
    add(record.cpu(), new Change(record.time(), from, to));
  }

  private void add(int cpu, Change change) {
    if (!changesByCpu.containsKey(cpu)) {
      changesByCpu.put(cpu, new ArrayList<>());
    }
    changesByCpu.get(cpu).add(change);
  }

  private @Nullable ThreadId named(PerfRecord record, int pidOffset, int tidOffset) {
    Bytes body = record.body();
    return thread(body.i32(pidOffset), body.i32(tidOffset), record);
  }

  /** A thread that has already been reaped has the id -1. */
  private @Nullable ThreadId thread(int pid, int tid, PerfRecord record) {
    if (pid < 0 || tid < 0) {
      return null;
    }
    processes.put(tid, pid);
    return ThreadId.of(pid, tid, record.cpu());
  }
}

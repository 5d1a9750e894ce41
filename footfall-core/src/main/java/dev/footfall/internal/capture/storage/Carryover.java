package dev.footfall.internal.capture.storage;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.KernelSymbolRecord;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows the records that are written, and keeps those that later samples need: the kernel, the
 * vDSO, and the mappings, notes and thread names of living processes. A new file gets them as they
 * were, with their times, so it tells the same history without the part that has ended. Asking
 * {@code /proc} again would race with the processes, and see files that have since been replaced.
 */
final class Carryover {
  /** A thread is sampled for a moment after its exit has been recorded. */
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** A record, as it was written. */
  private static final class Kept {
    final long order;
    final long time;
    final byte[] bytes;
    @Nullable MmapRecord mmap;
    @Nullable MappingNote note;

    Kept(long order, PerfRecord record) {
      this.order = order;
      time = record.time();
      bytes = record.toArray();
    }
  }

  private static final class Name {
    final @Nullable String text;
    final long since;

    Name(@Nullable String text, long since) {
      this.text = text;
      this.since = since;
    }
  }

  private static final class Followed {
    final Map<Integer, Name> threads = new HashMap<>();
    MappingHistory<Kept> mappings = new MappingHistory<>();
  }

  private record Exit(long time, int pid, int tid) {}

  private record Found(long time, long offset) {}

  private final DeclaredEvent firstEvent;
  private final LiveRecords reader;
  private final Map<Integer, Followed> processes = new HashMap<>();
  private final PriorityQueue<Exit> exits =
      new PriorityQueue<>(Comparator.comparingLong(Exit::time));
  private final List<Kept> ofMachine = new ArrayList<>();
  private final Map<Long, Kept> kernelSymbols = new HashMap<>();
  private final List<Kept> notes = new ArrayList<>();
  private long count;
  private long lastSweep = System.nanoTime();

  Carryover(List<DeclaredEvent> events) {
    firstEvent = events.getFirst();
    reader = new LiveRecords(events);
  }

  void follow(byte[] records) {
    Bytes bytes = Bytes.of("records", records);
    List<Found> sideband = new ArrayList<>();
    long lastSample = -1;
    for (long at = 0; at < records.length; at += LiveRecords.sizeAt(bytes, at)) {
      if (bytes.i32(at) == RecordType.SAMPLE) {
        lastSample = at;
      } else {
        sideband.add(new Found(reader.moveTo(bytes, at).time(), at));
      }
    }
    sideband.sort(Comparator.comparingLong(Found::time));
    for (Found found : sideband) {
      accept(reader.moveTo(bytes, found.offset));
    }
    // By the records' own time, since they may be far behind the clock.
    long now = sideband.isEmpty() ? 0 : sideband.getLast().time;
    endThreadsBefore(
        Math.max(now, lastSample < 0 ? 0 : reader.moveTo(bytes, lastSample).time()) - LINGER_NANOS);
    if (System.nanoTime() - lastSweep > SWEEP_NANOS) {
      lastSweep = System.nanoTime();
      findUntoldExits();
      dropNotesWithout(liveRecords());
    }
  }

  byte[] records() {
    ByteSink all = new ByteSink();
    Set<Kept> live = liveRecords();
    dropNotesWithout(live);
    live.addAll(notes);
    for (Kept record : live) {
      all.bytes(record.bytes);
    }
    RecordEncoder out = new RecordEncoder(firstEvent, all::bytes);
    processes.forEach((pid, process) ->
        process.threads.forEach((tid, name) -> {
          if (name.text != null) {
            out.at(name.since).comm(new CommRecord(pid, tid, name.text, false));
          }
        }));
    return all.toArray();
  }

  private void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> mapped(record);
      case RecordType.COMM -> named(record, CommRecord.read(record));
      case RecordType.FORK -> forked(record, TaskRecord.read(record));
      case RecordType.EXIT -> {
        TaskRecord task = TaskRecord.read(record);
        exits.add(new Exit(record.time(), task.pid(), task.tid()));
      }
      case RecordType.EVENT_TYPE -> noted(record);
      case RecordType.KSYMBOL -> generated(record, KernelSymbolRecord.read(record));
      default -> {}
    }
  }

  private void mapped(PerfRecord record) {
    Kept kept = new Kept(count++, record);
    MmapRecord mmap = MmapRecord.read(record);
    kept.mmap = mmap;
    if (mmap.pid() < 0) {
      ofMachine.add(kept);
      return;
    }
    Followed process = processOf(mmap.pid());
    if (process.threads.isEmpty()) {
      process.threads.put(mmap.tid(), new Name(null, record.time()));
    }
    // The first is the program, and a dump's marker counts also once it has been unmapped.
    if (!process.mappings.hasMappings()
        || DumpNames.pidInAnyName(Text.baseName(mmap.path())) != DumpNames.NO_PID) {
      process.mappings.keep(kept);
    }
    process.mappings.map(mmap.start(), mmap.start() + mmap.size(), kept);
  }

  private void named(PerfRecord record, CommRecord comm) {
    Followed process = processOf(comm.pid());
    if (comm.exec()) {
      process.mappings = new MappingHistory<>();
      process.mappings.keep(new Kept(count++, record));
    }
    process.threads.put(comm.tid(), new Name(comm.name(), record.time()));
  }

  private void forked(PerfRecord record, TaskRecord task) {
    Followed parent = processes.get(task.parentPid());
    Name inherited = parent == null ? null : parent.threads.get(task.parentTid());
    if (task.pid() != task.parentPid() && task.pid() == task.tid()) {
      Followed child = new Followed();
      child.mappings = (parent == null ? child : parent).mappings.fork(new Kept(count++, record));
      processes.put(task.pid(), child);
    }
    processOf(task.pid())
        .threads
        .put(task.tid(), new Name(inherited == null ? null : inherited.text, record.time()));
  }

  private void generated(PerfRecord record, KernelSymbolRecord symbol) {
    if (symbol.removed()) {
      kernelSymbols.remove(symbol.start());
    } else {
      kernelSymbols.put(symbol.start(), new Kept(count++, record));
    }
  }

  private void noted(PerfRecord record) {
    if (MappingNotes.includes(record)) {
      Kept kept = new Kept(count++, record);
      kept.note = MappingNotes.noteIn(record);
      (kept.note == null ? ofMachine : notes).add(kept);
    }
  }

  private Followed processOf(int pid) {
    return processes.computeIfAbsent(pid, _ -> new Followed());
  }

  private void endThreadsBefore(long time) {
    while (!exits.isEmpty() && exits.element().time < time) {
      Exit exit = exits.remove();
      Followed process = processes.get(exit.pid);
      Name thread = process == null ? null : process.threads.get(exit.tid);
      // The id may have been taken again, as by a thread that ran an exec.
      if (process != null && thread != null && thread.since <= exit.time) {
        process.threads.remove(exit.tid);
        if (process.threads.isEmpty()) {
          processes.remove(exit.pid);
        }
      }
    }
  }

  /** The record of an exit is lost when a ring is full. */
  private void findUntoldExits() {
    processes.forEach((pid, process) -> {
      Set<Integer> living = new HashSet<>(Tasks.threads(pid));
      for (int tid : process.threads.keySet()) {
        if (!living.contains(tid)) {
          exits.add(new Exit(System.nanoTime(), pid, tid));
        }
      }
    });
  }

  private Set<Kept> liveRecords() {
    Set<Kept> live = new TreeSet<>(Comparator.comparingLong(kept -> kept.order));
    live.addAll(ofMachine);
    live.addAll(kernelSymbols.values());
    processes.values().forEach(process -> process.mappings.addRecordsTo(live));
    return live;
  }

  /** A note serves its own mapping, and the latest on a file serves others of that file too. */
  private void dropNotesWithout(Set<Kept> live) {
    Set<List<?>> mappings = new HashSet<>();
    Set<List<?>> files = new HashSet<>();
    for (Kept kept : notes.isEmpty() ? Set.<Kept>of() : live) {
      if (kept.mmap != null) {
        mappings.add(List.of(kept.mmap.pid(), kept.time, kept.mmap.start()));
        files.add(List.of(kept.mmap.pid(), kept.mmap.path()));
      }
    }
    List<Kept> needed = new ArrayList<>();
    for (Kept kept : notes.reversed()) {
      MappingNote note = kept.note;
      if (note != null
          && (files.remove(List.of(note.pid(), note.path()))
              || mappings.contains(List.of(note.pid(), note.time(), note.start())))) {
        needed.add(kept);
      }
    }
    notes.clear();
    notes.addAll(needed.reversed());
  }
}

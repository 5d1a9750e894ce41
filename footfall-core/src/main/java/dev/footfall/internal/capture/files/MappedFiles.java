package dev.footfall.internal.capture.files;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Vdso;
import dev.footfall.internal.tables.RecentMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Follows what the recorded processes map as code, and gives the records that say what it was. One
 * thread calls it, which waits for a file only as a file of the recording ends.
 */
public final class MappedFiles {
  /** Through how many a gone process's files are looked for. */
  public static final int MOST_ANCESTORS = 4;

  /**
   * A file must be opened before its process or its name is gone. New files come in bursts, so
   * after one, records are read this often and for this long.
   */
  private static final long HASTY_ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private static final long HASTE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long CATCH_UP_MILLISECONDS = 100;

  /** A file system may hang. So far behind, the files are gone before their turn anyway. */
  private static final int MOST_WAITING_JOBS = 16_384;

  /** A record that has been read, and what is to be done about it once its turn comes. */
  private record Step(long time, Runnable action) {}

  private final Queue<MappingNote> notes = new ConcurrentLinkedQueue<>();
  private final Queue<ElfFile> vdsos = new ConcurrentLinkedQueue<>();
  private final Set<Integer> vdsoAddressSizes = ConcurrentHashMap.newKeySet();
  private final Worker worker = new Worker("footfall-files");
  private final Keeper keeper;
  private final FileExaminer examiner;
  private final TextWatch textWatch;
  private final Map<Integer, Integer> parents = new RecentMap<>(TextWatch.MOST_PROCESSES);

  /** A round's records come CPU by CPU. */
  private final List<Step> round = new ArrayList<>();

  private long lastNewFile = System.nanoTime();
  private Consumer<MappingNote> textListener = _ -> {};

  public MappedFiles(Diagnostics diagnostics) {
    keeper = new Keeper(diagnostics);
    examiner = new FileExaminer(keeper, notes::add);
    textWatch = new TextWatch(worker, examiner, notes::add);
  }

  /** Shows {@code listener} each note on a copy of a binary's text, as it is written. */
  public void onTextNote(Consumer<MappingNote> listener) {
    textListener = listener;
  }

  /** How soon it needs the next records. */
  public long longestRoundNanos() {
    return System.nanoTime() - lastNewFile < HASTE_NANOS ? HASTY_ROUND_NANOS : Long.MAX_VALUE;
  }

  public void accept(PerfRecord record) {
    long time = record.time();
    switch (record.type()) {
      case RecordType.MMAP2 -> mapped(record, MmapRecord.read(record));
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.read(record);
        if (comm.exec()) {
          round.add(new Step(time, () -> textWatch.forget(comm.pid())));
        }
      }
      case RecordType.FORK -> {
        TaskRecord task = TaskRecord.read(record);
        if (task.pid() != task.parentPid()) {
          parents.put(task.pid(), task.parentPid());
          round.add(new Step(time, () -> textWatch.forked(task.parentPid(), task.pid())));
        }
      }
      case RecordType.EXIT -> {
        TaskRecord task = TaskRecord.read(record);
        if (task.pid() == task.tid()) {
          round.add(new Step(time, () -> exited(task.pid())));
        }
      }
      default -> {}
    }
  }

  /** Appends the records that are ready. */
  public void endRound(ByteSink records) {
    round.sort(Comparator.comparingLong(Step::time));
    round.forEach(step -> step.action().run());
    round.clear();
    textWatch.endRound();
    write(records);
  }

  /**
   * Waits briefly for the files that are being examined, and appends the records that are ready.
   */
  public void catchUp(ByteSink records) {
    worker.awaitDueJobs(CATCH_UP_MILLISECONDS);
    write(records);
  }

  /** Waits until every file is examined and kept, and appends the last records. */
  public void finish(ByteSink records) {
    endRound(records);
    worker.finish();
    keeper.finish();
    write(records);
  }

  private void write(ByteSink records) {
    for (ElfFile vdso = vdsos.poll(); vdso != null; vdso = vdsos.poll()) {
      MappingNotes.writeVdso(vdso, records);
    }
    for (MappingNote note = notes.poll(); note != null; note = notes.poll()) {
      MappingNotes.write(note, records);
      if (note.kind() == MappingNote.Kind.COPY) {
        textListener.accept(note);
      }
    }
  }

  private void mapped(PerfRecord record, MmapRecord mmap) {
    if (!mmap.executable()
        || record.cpuMode() != CpuMode.USER
        || worker.waitingJobs() > MOST_WAITING_JOBS) {
      return;
    }
    if (mmap.path().equals(RecordedFile.VDSO)) {
      int addressSize = Vdso.addressSizeAt(mmap.start());
      if (!vdsoAddressSizes.contains(addressSize)) {
        worker.run(() -> readVdso(mmap.pid(), addressSize));
      }
      return;
    }

    long inode = mmap.buildId() == null ? MmapRecord.Detail.read(record).inode() : 0;
    SeenMapping sighting = new SeenMapping(mmap, record.time(), inode, ancestorsOf(mmap.pid()));
    if (mmap.path().startsWith("/")
        && !AnonymousMemory.isNamedBy(mmap.path())
        && !examiner.isSettled(sighting)) {
      lastNewFile = System.nanoTime();
      worker.run(() -> examiner.examine(sighting));
    }
    round.add(new Step(record.time(), () -> textWatch.mapped(sighting)));
  }

  /** Ours is that of every 64-bit process, and cannot be gone. */
  private void readVdso(int pid, int addressSize) {
    if (!vdsoAddressSizes.contains(addressSize)) {
      ElfFile vdso = addressSize == Long.BYTES ? Vdso.own() : Vdso.of(pid);
      if (vdso != null && vdsoAddressSizes.add(vdso.addressSize())) {
        vdsos.add(vdso);
      }
    }
  }

  private List<Integer> ancestorsOf(int pid) {
    List<Integer> ancestors = new ArrayList<>();
    Integer next = parents.get(pid);
    for (; next != null && ancestors.size() < MOST_ANCESTORS; next = parents.get(next)) {
      ancestors.add(next);
    }
    return ancestors;
  }

  private void exited(int pid) {
    parents.remove(pid);
    textWatch.forget(pid);
  }
}

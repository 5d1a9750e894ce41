package dev.footfall.internal.capture.stacks;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.capture.files.MappedFiles;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.GrowingImage;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.MappingNote;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Vdso;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a code image in step with the recorded processes.
 *
 * <p>The kernel tells neither of an unmapping nor of a process's last exit. A sweep looks for both,
 * and the next one, by when all earlier samples have been unwound, forgets what it found gone.
 */
final class LiveImage implements AutoCloseable {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int SWEEPS_PER_THOROUGH_ONE = 30;
  private static final int MAPPINGS_WORTH_A_LOOK = 64;

  /** Generated code this small that cannot be written is copied as soon as it is mapped. */
  private static final int MOST_COPIED = 64 << 10;

  /** A process since its fork or exec. */
  private static final class Life {
    final long since;

    /** Nearest first. Once the process is gone, its container's files are reached through them. */
    final List<Integer> ancestors;

    boolean leaderExited;
    boolean foundEnded;
    int newMappings;
    @Nullable ProcessMaps foundMaps;
    long lookedAt;

    Life(long since, List<Integer> ancestors) {
      this.ancestors = ancestors;
      this.since = since;
    }
  }

  private final GrowingImage image = new GrowingImage();
  private final LiveBinaries binaries = new LiveBinaries();
  private final IntObjectHashMap<Life> lives = new IntObjectHashMap<>();
  private final Memories memories;
  private final LiveMemory generated;
  private long lastSweep = System.nanoTime();
  private long sweeps;

  LiveImage(Memories memories) {
    this.memories = memories;
    generated = new LiveMemory(memories);
  }

  GrowingImage growing() {
    return image;
  }

  void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP2 -> map(record, MmapRecord.read(record));
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.read(record);
        if (comm.exec()) {
          image.exec(comm.pid());
          begin(comm.pid(), record.time(), lifeOf(comm.pid()).ancestors);
        }
      }
      case RecordType.FORK -> {
        TaskRecord task = TaskRecord.read(record);
        if (task.pid() != task.parentPid() && task.pid() == task.tid()) {
          image.fork(task.parentPid(), task.pid());
          begin(task.pid(), record.time(), lineOf(task.parentPid()));
        }
      }
      case RecordType.EXIT -> {
        TaskRecord task = TaskRecord.read(record);
        lifeOf(task.pid()).leaderExited |= task.pid() == task.tid();
      }
      default -> {}
    }
  }

  /** A note on a copy of a binary's text, which comes a little late. */
  void accept(MappingNote note) {
    Life life = lives.get(note.pid());
    if (life == null || life.since > note.time()) {
      return;
    }

    MappedFile file = binaries.named(new RecordedFile(note.path(), note.identity(), null));
    MappingNote.Range range = note.range();
    Mapping text = Mapping.of(range.start(), range.size(), file, range.fileOffset(), true);
    image.map(note.pid(), note.time(), text);
  }

  private void map(PerfRecord record, MmapRecord mmap) {
    if (!mmap.executable() || record.cpuMode() != CpuMode.USER) {
      return;
    }
    lifeOf(mmap.pid()).newMappings++;
    MmapRecord.Detail detail = MmapRecord.Detail.read(record);
    MappedFile file = null;
    if (mmap.path().equals(RecordedFile.VDSO)) {
      file = Vdso.addressSizeAt(mmap.start()) == Long.BYTES ? binaries.vdso() : null;
    } else if (mmap.path().startsWith("/") && !AnonymousMemory.isNamedBy(mmap.path())) {
      long inode = mmap.buildId() == null ? detail.inode() : 0;
      file = binaries.of(LiveMapping.of(mmap, record.time(), inode), lifeOf(mmap.pid()).ancestors);
    }
    if (file != null) {
      Mapping text = Mapping.of(mmap.start(), mmap.size(), file, mmap.fileOffset(), true);
      image.map(mmap.pid(), record.time(), text);
      return;
    }
    memories.moveTo(mmap.pid());
    boolean isFinal =
        record.time() != 0 && mmap.size() <= MOST_COPIED && detail.permissions().equals("r-xp");
    LiveMemory code =
        isFinal ? new LiveMemory(memories, mmap.start(), (int) mmap.size()) : generated;
    Mapping memory = Mapping.of(mmap.start(), mmap.size(), code, mmap.start(), true);
    image.map(mmap.pid(), record.time(), memory);
    image.keepProgramText(mmap.pid(), record.time(), memory);
  }

  private List<Integer> lineOf(int pid) {
    List<Integer> line = new ArrayList<>(List.of(pid));
    line.addAll(lifeOf(pid).ancestors);
    return List.copyOf(line.subList(0, Math.min(line.size(), MappedFiles.MOST_ANCESTORS)));
  }

  private void begin(int pid, long time, List<Integer> ancestors) {
    lives.put(pid, new Life(time, ancestors));
    memories.forget(pid);
  }

  private Life lifeOf(int pid) {
    if (!lives.containsKey(pid)) {
      lives.put(pid, new Life(0, List.of()));
    }
    return lives.get(pid);
  }

  /** Call it after each round. Returns the binaries that it has closed. */
  List<CodeObject> sweep() {
    long now = System.nanoTime();
    if (now - lastSweep < SWEEP_NANOS) {
      return List.of();
    }
    lastSweep = now;
    boolean isThorough = ++sweeps % SWEEPS_PER_THOROUGH_ONE == 0;

    for (int pid : lives.keys().toArray()) {
      forgetWhatWasGone(pid, lives.get(pid));
      if (lives.containsKey(pid)) {
        look(pid, lives.get(pid), isThorough);
      }
    }
    Set<CodeObject> mapped = new HashSet<>();
    image.forEachObject(mapped::add);
    return binaries.sweep(mapped);
  }

  private void forgetWhatWasGone(int pid, Life life) {
    ProcessMaps maps = life.foundMaps;
    life.foundMaps = null;
    if (life.foundEnded) {
      lives.remove(pid);
      image.forget(pid);
      memories.forget(pid);
    } else if (maps != null) {
      image.forgetUnmapped(pid, life.lookedAt, span -> !hasCodeIn(maps, span));
    }
  }

  private static boolean hasCodeIn(ProcessMaps maps, Span span) {
    for (ProcessMaps.Region region : maps.regions()) {
      if (region.isExecutable() && region.start() < span.end() && span.start() < region.end()) {
        return true;
      }
    }
    return false;
  }

  private void look(int pid, Life life, boolean isThorough) {
    life.foundEnded = (life.leaderExited || isThorough) && Tasks.hasEnded(pid);
    if (!life.foundEnded && life.newMappings >= (isThorough ? 1 : MAPPINGS_WORTH_A_LOOK)) {
      life.newMappings = 0;
      life.lookedAt = System.nanoTime();
      try {
        life.foundMaps = ProcessMaps.read(pid);
      } catch (FootfallException goneOrForbidden) {
        // Its mappings go when it ends.
      }
    }
  }

  @Override
  public void close() {
    binaries.close();
  }
}

package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.RuntimeBinaries;
import dev.footfall.internal.symbols.live.LiveMapping;
import java.io.File;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Knows which of a recording's processes run CPython, through their forks and execs. */
final class Processes {
  /**
   * A program of any name may have the interpreter linked in. It is opened once it is this busy.
   */
  private static final int QUESTIONS_WORTH_A_LOOK = 40;

  /** A process since its fork or exec. */
  static final class Life {
    static final long NEVER = Long.MAX_VALUE;

    final int pid;
    @Nullable LoadedBuild interpreter;
    @Nullable Weaver weaver;

    /** Since when the stopper has events on it, its own or inherited ones. */
    long followedSince = NEVER;

    boolean hasStops;
    boolean isUnreadable;
    int samplesWithoutFrames;

    private @Nullable Binary program;
    private boolean hasProgram;
    private boolean leaderExited;
    private boolean foundEnded;
    private int questions;

    private Life(int pid) {
      this.pid = pid;
    }
  }

  private record Binary(LiveMapping mapping, long fileOffset) {}

  private final IntObjectHashMap<Life> lives = new IntObjectHashMap<>();
  private final RuntimeBinaries<Build> builds = new RuntimeBinaries<>(Build::of);
  private final Consumer<String> notes;
  private final Consumer<Life> onStart;
  private final Consumer<Life> onEnd;
  private int interpreters;

  /** {@code onStart} and {@code onEnd} hear only of those that run CPython. */
  Processes(Consumer<String> notes, Consumer<Life> onStart, Consumer<Life> onEnd) {
    this.onStart = onStart;
    this.notes = notes;
    this.onEnd = onEnd;
  }

  void readAhead(Invocation command) {
    File program = command.interpreter(CPythonRuntime::isPython).real();
    builds.readAhead(program, "lib" + program.getName());
  }

  /** Finds the interpreter of a running process, ahead of the records that describe it. */
  void examineRunning(int pid) {
    try {
      for (ProcessMaps.Region region : ProcessMaps.read(pid).regions()) {
        if (region.isExecutable() && isNamedAsPython(region.path()) && find(pid) == null) {
          examine(begin(pid), new Binary(LiveMapping.of(pid, region), region.fileOffset()));
        }
      }
    } catch (FootfallException unreadable) {
      // It is tried again once its mappings are recorded.
    }
  }

  private static boolean isNamedAsPython(String path) {
    String name = Text.baseName(path);
    return name.startsWith("python") || name.startsWith("libpython");
  }

  /** How many run a CPython that is known. */
  int interpreters() {
    return interpreters;
  }

  /** Null unless it runs a CPython that is known. */
  @Nullable Life find(int pid) {
    Life life = lives.get(pid);
    if (life != null && life.program != null && ++life.questions == QUESTIONS_WORTH_A_LOOK) {
      examine(life, life.program);
      life.program = null;
    }
    return life == null || life.interpreter == null ? null : life;
  }

  void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP2 -> map(record, MmapRecord.read(record));
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.read(record);
        if (comm.exec()) {
          Life before = lives.get(comm.pid());
          begin(comm.pid()).followedSince = before == null ? Life.NEVER : before.followedSince;
        }
      }
      case RecordType.FORK -> {
        TaskRecord task = TaskRecord.read(record);
        if (task.pid() != task.parentPid() && task.pid() == task.tid() && !task.alreadyRunning()) {
          fork(lives.get(task.parentPid()), begin(task.pid()), record.time());
        }
      }
      case RecordType.EXIT -> {
        TaskRecord task = TaskRecord.read(record);
        Life life = lives.get(task.pid());
        if (life != null && task.pid() == task.tid()) {
          life.leaderExited = true;
          if (life.interpreter == null) {
            end(life.pid);
          }
        }
      }
      default -> {}
    }
  }

  /** Call it after each round. A process that has ended is kept for one more, for its samples. */
  void sweep() {
    for (int pid : lives.keys().toArray()) {
      Life life = lives.get(pid);
      if (life.foundEnded) {
        end(pid);
      } else if (life.leaderExited) {
        life.foundEnded = Tasks.hasEnded(pid);
      }
    }
  }

  /** The stopper has closed its events. */
  void forgetStops() {
    for (ObjectCursor<Life> life : lives.values()) {
      life.value.followedSince = Life.NEVER;
      life.value.hasStops = false;
    }
  }

  void endAll() {
    for (int pid : lives.keys().toArray()) {
      end(pid);
    }
  }

  private Life begin(int pid) {
    end(pid);
    Life life = new Life(pid);
    lives.put(pid, life);
    return life;
  }

  private void end(int pid) {
    Life life = lives.remove(pid);
    if (life != null && life.interpreter != null) {
      interpreters--;
      onEnd.accept(life);
    }
  }

  private void fork(@Nullable Life parent, Life child, long time) {
    child.hasProgram = true;
    if (parent != null) {
      child.program = parent.program;
      child.followedSince = parent.followedSince < time ? time : Life.NEVER;
      if (parent.interpreter != null) {
        start(child, parent.interpreter.forked());
      }
    }
  }

  private void map(PerfRecord record, MmapRecord mmap) {
    if (!mmap.executable() || mmap.pid() <= 0) {
      return;
    }
    Life life = lives.containsKey(mmap.pid()) ? lives.get(mmap.pid()) : begin(mmap.pid());
    String name = Text.baseName(mmap.path());
    boolean isFile = mmap.path().startsWith("/") && !AnonymousMemory.isNamedBy(mmap.path());
    if (life.interpreter != null) {
      life.interpreter.writesDump |= name.startsWith("jit-") && name.endsWith(".dump");
      if (!isFile && !name.startsWith("[")) {
        life.interpreter.addGenerated(mmap.start(), mmap.size());
      }
      return;
    }
    boolean isNamedSo = isNamedAsPython(mmap.path());
    if (isFile && (isNamedSo || !life.hasProgram)) {
      long inode = mmap.buildId() == null ? MmapRecord.Detail.read(record).inode() : 0;
      Binary binary = new Binary(LiveMapping.of(mmap, record.time(), inode), mmap.fileOffset());
      life.hasProgram = true;
      life.program = isNamedSo ? null : binary;
      if (isNamedSo) {
        examine(life, binary);
      }
    }
  }

  private void examine(Life life, Binary binary) {
    LiveMapping mapping = binary.mapping;
    Build build = null;
    try {
      build = builds.of(mapping);
    } catch (Build.UnknownException e) {
      notes.accept(mapping.path() + " is shown by its native frames alone: " + e.getMessage());
    } catch (FootfallException noBinary) {
      // The report tells what is wrong with the file.
    }
    long evaluator =
        build == null ? 0 : mapping.start() + build.evaluatorInFile() - binary.fileOffset;
    if (build != null && evaluator >= mapping.start() && evaluator < mapping.end()) {
      start(life, new LoadedBuild(build, evaluator - build.evaluator().start()));
    }
  }

  private void start(Life life, LoadedBuild interpreter) {
    life.interpreter = interpreter;
    interpreters++;
    onStart.accept(life);
  }
}

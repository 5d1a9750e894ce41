package dev.footfall.internal.capture;

import com.carrotsearch.hppc.IntHashSet;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.ScopeEvents;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.capture.process.Scope;
import dev.footfall.internal.capture.process.Target;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.linux.CgroupTree;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.perfdata.CgroupRecord;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.RecorderCode;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackCopy;
import dev.footfall.internal.perfdata.TaskRecord;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;

/**
 * Stands before the {@link Intake} of a recording of a {@link Scope}, and puts in what the kernel's
 * records rely on and do not say: the processes that were there before or were moved in, the paths
 * of cgroups, and the kernel's modules and BPF programs.
 */
final class ScopeIntake implements ObjLongConsumer<Bytes> {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Scope scope;
  private final Target target;
  private final Intake intake;
  private final RecordEncoder out;
  private final LiveRecords records;
  private final CgroupNamer cgroups;
  private final Map<Path, Long> cgroupIds = new LinkedHashMap<>();

  /** Of cgroups, the processes whose code the recording has. Nothing tells that one is moved. */
  private final IntHashSet known = new IntHashSet();

  private Set<MmapRecord> modules = Set.copyOf(Surroundings.modules());
  private long lastSweep = System.nanoTime();
  private int unreadable;

  ScopeIntake(Scope scope, Target target, List<DeclaredEvent> events, Intake intake) {
    this.target = target;
    this.scope = scope;
    this.intake = intake;
    out = intake.encoder();
    records = new LiveRecords(events.stream().map(DeclaredEvent::forKernel).toList());
    cgroups = new CgroupNamer(scope.tree(), intake.encoder());
    scope.cgroups().forEach(cgroup -> cgroupIds.put(cgroup, CgroupTree.idOf(cgroup)));
  }

  /** Describes every process as it is now. A time of 0 is for the start of the recording. */
  void describeProcesses(long time) {
    unreadable = 0;
    scope.processes().forEach(pid -> describe(pid, time));
  }

  @Override
  public void accept(Bytes bytes, long offset) {
    PerfRecord record = records.moveTo(bytes, offset);
    if (record.type() == RecordType.CGROUP) {
      cgroups.created(CgroupRecord.read(record));
      return;
    }
    if (record.type() == RecordType.SAMPLE) {
      Sample sample = records.sample();
      meet(sample.pid(), sample.time());
      if (sample.cgroup() != 0) {
        cgroups.sampled(sample.cgroup(), sample.tid());
      }
      if (isOwn(sample.pid()) && sample.hasUserRegisters()) {
        intake.accept(StackCopy.remove(record, sample), 0);
        return;
      }
    } else if (record.type() == RecordType.MMAP2 && isOwn(record.pid())) {
      return;
    } else if (!scope.isMachine()) {
      follow(record);
    }
    intake.accept(bytes, offset);
  }

  private void follow(PerfRecord record) {
    if (record.type() == RecordType.FORK) {
      TaskRecord task = TaskRecord.read(record);
      meet(task.parentPid(), record.time());
      known.add(task.pid());
    } else if (record.type() == RecordType.COMM && CommRecord.read(record).exec()) {
      known.add(record.pid());
    }
  }

  private void meet(int pid, long time) {
    if (!scope.isMachine() && pid > 0 && !known.contains(pid)) {
      describe(pid, time - 1);
    }
  }

  private void describe(int pid, long time) {
    if (!scope.isMachine()) {
      known.add(pid);
    }
    // Until its exec, a held command is a copy of this process.
    if (isOwn(pid) || (time == 0 && target instanceof Child && pid == target.pid())) {
      Surroundings.describeThreads(pid, out.at(time));
      out.mmap(RecorderCode.mappingIn(pid));
    } else {
      Surroundings.describeProcess(pid, out.at(time), _ -> unreadable++);
    }
  }

  private boolean isOwn(int pid) {
    return scope.ownsProcess() && pid == Host.processId();
  }

  void endRound() {
    if (System.nanoTime() - lastSweep < SWEEP_NANOS) {
      return;
    }
    if (!scope.isMachine()) {
      Set<Integer> present = scope.processes();
      known.retainAll(present::contains);
    }
    findNewModules();
  }

  /** No record tells of a new module. It was loaded at some time since the last look. */
  void findNewModules() {
    long now = System.nanoTime();
    List<MmapRecord> loaded = Surroundings.modules();
    for (MmapRecord module : loaded) {
      if (!modules.contains(module)) {
        out.at(lastSweep).mmap(module);
      }
    }
    modules = Set.copyOf(loaded);
    lastSweep = now;
  }

  void beginFile() {
    cgroups.beginFile();
  }

  void tellOfGaps(Diagnostics diagnostics) {
    if (scope.isMachine() && scope.tree() != null) {
      ScopeEvents.tellOfUnseenCgroups(scope.tree(), diagnostics);
    }
    if (unreadable > 0) {
      diagnostics.warn(
          ("no permission to read " + Text.grouped(unreadable) + " of the running processes, so")
              + " their code has no names; run as root, with CAP_SYS_PTRACE");
    }
    cgroupIds.forEach((cgroup, id) -> {
      long now = CgroupTree.idOf(cgroup);
      if (now != id && now != 0) {
        diagnostics.warn(
            (cgroup + " was removed and made anew, and the new one was not recorded; record the")
                + " cgroup above it, and choose this one with `report --cgroup`");
      }
    });
  }
}

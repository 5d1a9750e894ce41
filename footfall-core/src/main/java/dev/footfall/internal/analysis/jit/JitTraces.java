package dev.footfall.internal.analysis.jit;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.MappingNotes;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.perfdata.TimeConversion;
import dev.footfall.internal.symbols.RecordedFile;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The traces that JITs leave in a recording: their markers, their memory and their lifetimes. */
final class JitTraces {
  final PerfData recording;
  final SortedMap<Integer, JitProcess> processes = new TreeMap<>();
  @Nullable TimeConversion cycles;
  private final MappingNotes notes;
  private long first = Long.MAX_VALUE;
  private long last;

  JitTraces(PerfData recording) {
    this.recording = recording;
    notes = new MappingNotes(recording);
    recording.forEachSideband(this::accept);
  }

  /** How long the recording took, as far as records other than samples show. */
  long duration() {
    return recording.isTimed() ? Math.max(0, last - first) : 0;
  }

  private void accept(PerfRecord record) {
    long time = Math.max(0, recording.momentOf(record));
    first = time > 0 ? Math.min(first, time) : first;
    last = Math.max(last, time);
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> mapped(record, time);
      case RecordType.FORK -> forked(TaskRecord.read(record), time);
      case RecordType.COMM -> named(CommRecord.read(record), time);
      case RecordType.EXIT -> exited(TaskRecord.read(record), time);
      case RecordType.TIME_CONV -> cycles = TimeConversion.read(record);
      case RecordType.AUXTRACE_INFO ->
          cycles = cycles != null ? cycles : TimeConversion.ofTrace(record.body());
      default -> {}
    }
  }

  private void mapped(PerfRecord record, long time) {
    MmapRecord mmap = MmapRecord.read(record);
    if (!mmap.executable() || mmap.pid() <= 0) {
      return;
    }
    JitProcess process = process(mmap.pid());
    process.alreadyRunning |= time == 0;
    String file = RecordedFile.plainPath(mmap.path());
    if (!AnonymousMemory.isNamedBy(mmap.path())
        && DumpNames.pidInAnyName(Text.baseName(file)) != DumpNames.NO_PID) {
      if (process.markedPaths.add(file)) {
        process.markers.add(new JitProcess.Marker(file, time));
      }
    } else if (notes.mayHoldGeneratedCode(record, mmap)) {
      process.codeSpaces.add(
          new JitProcess.CodeSpace(mmap.start(), mmap.start() + mmap.size(), time));
    }
  }

  private void forked(TaskRecord task, long time) {
    if (task.pid() != task.parentPid() && !task.alreadyRunning()) {
      JitProcess child = process(task.pid());
      child.parent = process(task.parentPid());
      child.forked = child.forked == 0 ? time : Math.min(child.forked, time);
    }
  }

  private void named(CommRecord comm, long time) {
    JitProcess process = process(comm.pid());
    if (comm.exec()) {
      process.lastExec = Math.max(process.lastExec, time);
      process.firstExec = process.firstExec == 0 ? time : Math.min(process.firstExec, time);
    }
  }

  /** Any thread may be the last to go, but the process is not over before its first thread is. */
  private void exited(TaskRecord task, long time) {
    JitProcess process = process(task.pid());
    process.lastThreadExit = Math.max(process.lastThreadExit, time);
    process.leaderExited |= task.pid() == task.tid();
  }

  private JitProcess process(int pid) {
    return processes.computeIfAbsent(pid, JitProcess::new);
  }
}

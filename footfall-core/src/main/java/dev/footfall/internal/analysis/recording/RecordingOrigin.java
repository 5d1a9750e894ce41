package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.IntHashSet;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Origin;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds when a recording was made, and which programs ran in it. */
public final class RecordingOrigin {
  private final Set<CodeFile> programs = new LinkedHashSet<>();
  private final IntHashSet withProgram = new IntHashSet();
  private final IntHashSet started = new IntHashSet();
  private final IntHashSet ended = new IntHashSet();
  private int firstProcess;

  private RecordingOrigin() {}

  public static Origin of(Recording recording) {
    RecordingOrigin found = new RecordingOrigin();
    recording.data().forEachSideband(found::accept);
    Recording.Times times = recording.times();
    Features.ClockReference clock = recording.data().features().clockReference();
    long start =
        clock == null || times.first() == 0
            ? 0
            : clock.wallClock() + times.first() - clock.recordingClock();
    return new Origin(
        start, times.last() - times.first(), List.copyOf(found.programs), found.isExcerpt());
  }

  private boolean isExcerpt() {
    return !programs.isEmpty() && !(started.contains(firstProcess) && ended.contains(firstProcess));
  }

  /** A program is the first file that an exec maps, and the lowest in a running process. */
  private void accept(PerfRecord record) {
    if (record.type() == RecordType.COMM) {
      CommRecord comm = CommRecord.read(record);
      if (comm.exec()) {
        withProgram.remove(comm.pid());
        started.add(comm.pid());
      }
    } else if (record.type() == RecordType.EXIT) {
      ended.add(TaskRecord.read(record).tid());
    } else if ((record.type() == RecordType.MMAP || record.type() == RecordType.MMAP2)
        && !withProgram.contains(record.body().i32(0))) {
      MmapRecord mmap = MmapRecord.read(record);
      boolean isFile = mmap.path().startsWith("/") && !AnonymousMemory.isNamedBy(mmap.path());
      CodeFile file = new CodeFile(mmap.path(), mmap.buildId(), CodeKind.NATIVE);
      // A child that has not made an exec maps only libraries.
      if (mmap.pid() > 0
          && mmap.executable()
          && isFile
          && withProgram.add(mmap.pid())
          && !file.isNamedAsLibrary()) {
        firstProcess = programs.isEmpty() ? mmap.pid() : firstProcess;
        programs.add(file);
      }
    }
  }
}

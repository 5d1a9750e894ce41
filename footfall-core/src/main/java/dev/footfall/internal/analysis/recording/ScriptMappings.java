package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.TextPokes;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptSample;
import dev.footfall.internal.perfdata.script.Sideband;
import dev.footfall.internal.symbols.RecordedKernel;
import java.util.function.BiPredicate;

/** The code image of a {@code perf script} text, whose moments are offsets in that text. */
public final class ScriptMappings {
  /** A made-up process, for the samples that do not say whose they are. */
  public static final int ANY_PROCESS = ScriptSample.NO_TASK;

  private final CodeImageBuilder builder = new CodeImageBuilder();
  private final IntIntHashMap processOfTask = new IntIntHashMap();
  private final IntHashSet mapped = new IntHashSet();
  private final CodeImage image;

  /** {@link #ANY_PROCESS} gets the mappings that {@code shared} accepts, each with its process. */
  public ScriptMappings(
      PerfScript script, RecordingReader reader, BiPredicate<Integer, Mapping> shared) {
    // A pattern switch would be linked at run time, which a short run feels.
    for (Sideband event : script.sideband()) {
      if (event instanceof Sideband.Mmap(long moment, MmapRecord mmap)) {
        if (mmap.path().startsWith(KernelCode.NAME)) {
          mapKernel(mmap, reader.objects());
        } else {
          map(moment, mmap, reader.objects(), shared);
        }
      } else if (event instanceof Sideband.Comm comm) {
        processOfTask.put(comm.comm().tid(), comm.comm().pid());
        if (comm.comm().exec()) {
          builder.exec(comm.comm().pid(), comm.moment());
        }
      } else if (event instanceof Sideband.Fork(long moment, TaskRecord task)) {
        fork(moment, task);
      }
    }
    image = builder.build();
  }

  public CodeImage image() {
    return image;
  }

  /** The process of a {@link ScriptSample#task}, or {@link #ANY_PROCESS} if none is known. */
  public int processOf(int task) {
    int pid = processOfTask.getOrDefault(task, task);
    return mapped.contains(pid) ? pid : ANY_PROCESS;
  }

  private void map(
      long moment, MmapRecord mmap, CodeObjects objects, BiPredicate<Integer, Mapping> shared) {
    Mapping mapping =
        Mapping.of(
            mmap.start(),
            mmap.size(),
            objects.file(mmap.path(), mmap.buildId()),
            mmap.fileOffset(),
            mmap.executable());
    processOfTask.put(mmap.tid(), mmap.pid());
    mapped.add(mmap.pid());
    builder.map(mmap.pid(), moment, mapping);
    if (shared.test(mmap.pid(), mapping)) {
      builder.map(ANY_PROCESS, moment, mapping);
    }
  }

  private void mapKernel(MmapRecord mmap, CodeObjects objects) {
    String anchor = mmap.path().substring(KernelCode.NAME.length());
    RecordedKernel kernel =
        new RecordedKernel(mmap.buildId(), null, anchor, mmap.fileOffset(), null);
    KernelCode code = new KernelCode(objects.kernel(kernel), TextPokes.NONE, null, mmap.buildId());
    builder.map(CodeImage.KERNEL, CodeImage.ALWAYS, KernelMappings.textMapping(mmap, code));
  }

  private void fork(long moment, TaskRecord task) {
    processOfTask.put(task.tid(), task.pid());
    if (task.pid() != task.parentPid() && task.pid() == task.tid()) {
      builder.fork(task.parentPid(), task.pid(), moment);
      if (mapped.contains(task.parentPid())) {
        mapped.add(task.pid());
      }
    }
  }
}

package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.AllocationEvent;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.KernelSymbolRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.RecorderCode;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.perfdata.TextPokeRecord;

/** Feeds a recording's mmap, fork, exec and comm records to the code image and the thread names. */
final class ProcessMappings {
  private final PerfData data;
  private final CodeImageBuilder image;
  private final ThreadNames.Builder names;
  private final KernelMappings kernel;
  private final RecordedFiles files;
  private final IntObjectHashMap<AnonymousMemory> generatedCode = new IntObjectHashMap<>();

  ProcessMappings(
      PerfData data,
      CodeObjects objects,
      CodeImageBuilder image,
      ThreadNames.Builder names,
      KernelMappings kernel) {
    this.data = data;
    this.image = image;
    this.names = names;
    this.kernel = kernel;
    files = new RecordedFiles(data, objects);
  }

  void accept(PerfRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> map(record, MmapRecord.read(record));
      case RecordType.COMM -> rename(data.momentOf(record), CommRecord.read(record));
      case RecordType.FORK -> fork(data.momentOf(record), TaskRecord.read(record));
      case RecordType.KSYMBOL ->
          kernel.generate(data.momentOf(record), KernelSymbolRecord.read(record));
      case RecordType.TEXT_POKE -> kernel.poke(data.momentOf(record), TextPokeRecord.read(record));
      default -> {}
    }
  }

  private void map(PerfRecord record, MmapRecord mmap) {
    long moment = data.momentOf(record);
    String className = AllocationEvent.classIn(mmap);
    if (record.cpuMode() == CpuMode.KERNEL) {
      kernel.map(moment, mmap, files.buildIdOf(mmap));
    } else if (className != null) {
      CodeObject type =
          new NamedCode(AllocationEvent.HEAP, CodeKind.NATIVE, className, mmap.size());
      image.map(mmap.pid(), moment, Mapping.of(mmap.start(), mmap.size(), type, 0, true));
    } else if (mmap.path().equals(RecorderCode.PATH)) {
      CodeObject own =
          new NamedCode(RecorderCode.PATH, CodeKind.NATIVE, RecorderCode.FUNCTION, mmap.size());
      image.map(mmap.pid(), moment, Mapping.ofCode(mmap.start(), mmap.size(), own));
    } else if (!record.cpuMode().isGuest()) {
      MappedFile file = files.fileOf(mmap, record.time());
      CodeObject object = file == null ? anonymous(mmap) : file;
      long offset = file == null ? mmap.start() : mmap.fileOffset();
      Mapping mapping = Mapping.of(mmap.start(), mmap.size(), object, offset, mmap.executable());
      image.map(mmap.pid(), moment, mapping);
      for (Mapping text : files.textCopiedTo(mmap, record.time())) {
        image.map(mmap.pid(), moment, text);
      }
      if (files.mayBeCopyOfProgram(mmap, record.time())) {
        image.keepProgramText(mmap.pid(), moment, mapping);
      }
    }
  }

  private AnonymousMemory anonymous(MmapRecord mmap) {
    if (!mmap.executable()) {
      return new AnonymousMemory(mmap.path().startsWith("[") ? mmap.path() : AnonymousMemory.DATA);
    }
    if (!generatedCode.containsKey(mmap.pid())) {
      generatedCode.put(mmap.pid(), new AnonymousMemory(AnonymousMemory.codeOf(mmap.pid())));
    }
    return generatedCode.get(mmap.pid());
  }

  private void rename(long moment, CommRecord comm) {
    names.rename(moment, comm.tid(), comm.name());
    // What the recorder makes up for a running process has time 0, and follows no exec.
    if (comm.exec() && moment != 0) {
      image.exec(comm.pid(), moment);
    }
  }

  private void fork(long moment, TaskRecord task) {
    names.fork(moment, task.parentTid(), task.tid());
    if (task.pid() != task.parentPid() && task.pid() == task.tid() && !task.alreadyRunning()) {
      image.fork(task.parentPid(), task.pid(), moment);
    }
  }
}

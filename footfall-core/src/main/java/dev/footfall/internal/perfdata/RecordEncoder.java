package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import java.util.HexFormat;
import java.util.function.Consumer;

/** Makes up records of one event, as the kernel would have written them. Not thread-safe. */
public final class RecordEncoder {
  /** A record's size is a 16-bit field. */
  public static final int MAX_RECORD_SIZE = 0xfff8;

  private static final int PROT_READ = 1;
  private static final int PROT_EXEC = 4;
  private static final int MAP_PRIVATE = 2;
  private static final int KSYMBOL_TYPE_BPF = 1;
  private static final int FILE_IDENTITY_SIZE = 24;

  private final EventAttr attr;
  private final long id;
  private final Consumer<ByteSink> output;
  private final ByteSink record = new ByteSink();
  private long time;

  /** Hands each finished record to {@code output}, such as {@link PerfDataWriter#write}. */
  public RecordEncoder(DeclaredEvent event, Consumer<ByteSink> output) {
    this.attr = event.attr().toAttr();
    this.id = event.ids().isEmpty() ? 0 : event.ids().getFirst();
    this.output = output;
  }

  /** Of the event whose records it makes. */
  public EventAttr attr() {
    return attr;
  }

  /** Sets the time of the records that follow. It starts at 0: before the recording began. */
  public RecordEncoder at(long nanoseconds) {
    time = nanoseconds;
    return this;
  }

  /** Writes an MMAP2 record. A process id of -1 stands for the kernel. */
  public void mmap(MmapRecord mmap) {
    String buildId = mmap.buildId();
    begin(
        RecordType.MMAP2,
        (mmap.pid() == -1 ? CpuMode.KERNEL : CpuMode.USER).misc()
            | (mmap.executable() ? 0 : MmapRecord.MISC_DATA)
            | (buildId == null ? 0 : MmapRecord.MISC_BUILD_ID));
    record.u32(mmap.pid()).u32(mmap.tid()).u64(mmap.start()).u64(mmap.size());
    record.u64(mmap.fileOffset());
    if (buildId == null) {
      record.zeros(FILE_IDENTITY_SIZE);
    } else {
      byte[] bytes = HexFormat.of().parseHex(buildId);
      int size = Math.min(bytes.length, BuildIdEntry.MAX_ID_SIZE);
      record.u32(size).bytes(bytes, 0, size).zeros(BuildIdEntry.MAX_ID_SIZE - size);
    }
    record.u32(PROT_READ | (mmap.executable() ? PROT_EXEC : 0)).u32(MAP_PRIVATE);
    record.cString(mmap.path()).align(Long.BYTES);
    endWithSampleId(mmap.pid(), mmap.tid());
  }

  public void comm(CommRecord comm) {
    begin(RecordType.COMM, comm.exec() ? CommRecord.MISC_EXEC : 0);
    record.u32(comm.pid()).u32(comm.tid()).cString(comm.name()).align(Long.BYTES);
    endWithSampleId(comm.pid(), comm.tid());
  }

  public void cgroup(CgroupRecord cgroup) {
    other(RecordType.CGROUP, 0, -1, -1, new ByteSink().u64(cgroup.id()).cString(cgroup.path()));
  }

  /** Of a BPF program. */
  public void kernelSymbol(KernelSymbolRecord symbol) {
    ByteSink body =
        new ByteSink()
            .u64(symbol.start())
            .u32(symbol.size())
            .u16(KSYMBOL_TYPE_BPF)
            .u16(symbol.removed() ? 1 : 0)
            .cString(symbol.name());
    other(RecordType.KSYMBOL, 0, -1, -1, body);
  }

  public void fork(TaskRecord task) {
    task(RecordType.FORK, task);
  }

  public void exit(TaskRecord task) {
    task(RecordType.EXIT, task);
  }

  /** Writes a kernel record of any other type, such as LOST, from its body. */
  public void other(int type, int misc, int pid, int tid, ByteSink body) {
    begin(type, misc);
    record.bytes(body).align(Long.BYTES);
    endWithSampleId(pid, tid);
  }

  public void sample(int pid, int tid, SampleValues values) {
    if (attr.samples(~SampleValues.SUPPORTED)) {
      throw new IllegalStateException(
          "cannot make up " + SampleField.names(attr.sampleType() & ~SampleValues.SUPPORTED));
    }
    begin(RecordType.SAMPLE, values.mode().misc());
    word(SampleField.IDENTIFIER, id);
    word(SampleField.IP, values.ip());
    threadAndTime(pid, tid);
    word(SampleField.ADDR, values.dataAddress());
    counterAndCpu();
    values.writeTail(attr, record);
    end();
  }

  private void task(int type, TaskRecord task) {
    begin(type, task.alreadyRunning() ? TaskRecord.MISC_ALREADY_RUNNING : 0);
    record.u32(task.pid()).u32(task.parentPid()).u32(task.tid()).u32(task.parentTid()).u64(time);
    endWithSampleId(task.pid(), task.tid());
  }

  private void begin(int type, int misc) {
    record.clear();
    record.u32(type).u16(misc).u16(0);
  }

  private void endWithSampleId(int pid, int tid) {
    if (attr.has(EventAttr.SAMPLE_ID_ALL)) {
      threadAndTime(pid, tid);
      counterAndCpu();
      word(SampleField.IDENTIFIER, id);
    }
    end();
  }

  private void end() {
    if (record.size() > MAX_RECORD_SIZE) {
      throw new IllegalArgumentException("a record cannot have " + record.size() + " bytes");
    }
    output.accept(record.patch(PerfRecord.SIZE_FIELD, record.size(), Short.BYTES));
  }

  private void threadAndTime(int pid, int tid) {
    if (attr.samples(SampleField.TID)) {
      record.u32(pid).u32(tid);
    }
    word(SampleField.TIME, time);
  }

  private void counterAndCpu() {
    word(SampleField.ID, id);
    word(SampleField.STREAM_ID, id);
    word(SampleField.CPU, 0);
  }

  private void word(long field, long value) {
    if (attr.samples(field)) {
      record.u64(value);
    }
  }
}

package dev.footfall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Lays out a recording of one event byte by byte, for the shapes that neither perf here nor our own
 * writer can make. Unless {@link #attr} says otherwise, samples have an address, a thread, a time,
 * a period and a call chain.
 */
public final class RawRecording {
  public static final int KERNEL = 1;
  public static final int USER = 2;
  public static final int DATA_OFFSET = 104 + 8 + 144;

  private final ByteOrder order;
  private final ByteSink records;
  private long sampleType =
      SampleField.IP
          | SampleField.TID
          | SampleField.TIME
          | SampleField.PERIOD
          | SampleField.CALLCHAIN;
  private long readFormat;
  private long branchKinds;
  private long registerMask;

  public RawRecording() {
    this(ByteOrder.LITTLE_ENDIAN);
  }

  public RawRecording(ByteOrder order) {
    this.order = order;
    this.records = new ByteSink(order);
  }

  public RawRecording attr(long sampleType, long readFormat, long branchKinds, long registerMask) {
    this.sampleType = sampleType;
    this.readFormat = readFormat;
    this.branchKinds = branchKinds;
    this.registerMask = registerMask;
    return this;
  }

  public RawRecording record(int type, int misc, Consumer<ByteSink> content) {
    ByteSink body = new ByteSink(order);
    content.accept(body);
    records.u32(type).u16(misc).u16(8L + body.size()).bytes(body);
    return this;
  }

  /** A record of the kernel's, which ends with a thread and a time. */
  public RawRecording sideband(int type, int misc, int tid, long time, Consumer<ByteSink> content) {
    return record(type, misc, content.andThen(body -> body.align(8).u32(tid).u32(tid).u64(time)));
  }

  public RawRecording comm(int pid, long time, String name, boolean exec) {
    return sideband(
        RecordType.COMM,
        exec ? 1 << 13 : 0,
        pid,
        time,
        body -> body.u32(pid).u32(pid).cString(name));
  }

  public RawRecording fork(int parent, int pid, long time) {
    return sideband(
        RecordType.FORK,
        0,
        parent,
        time,
        body -> body.u32(pid).u32(parent).u32(pid).u32(parent).u64(time));
  }

  /** With process -1, a mapping of the kernel's. */
  public RawRecording mmap(int pid, long time, long start, long size, long offset, String path) {
    return sideband(
        RecordType.MMAP,
        pid == -1 ? KERNEL : USER,
        pid,
        time,
        body -> body.u32(pid).u32(pid).u64(start).u64(size).u64(offset).cString(path));
  }

  /** A sample of period 1, in the kernel if its address is. */
  public RawRecording sample(int pid, long time, long ip, long... chain) {
    return record(
        RecordType.SAMPLE,
        ip < 0 ? KERNEL : USER,
        body -> words(body.u64(ip).u32(pid).u32(pid).u64(time).u64(1).u64(chain.length), chain));
  }

  public static ByteSink words(ByteSink sink, long... words) {
    for (long word : words) {
      sink.u64(word);
    }
    return sink;
  }

  public byte[] records() {
    return records.toArray();
  }

  /** The header of a file whose records take {@code dataSize} bytes, which follow it. */
  public byte[] header(long dataSize) {
    ByteSink file = new ByteSink(order).u64(magic());
    words(file, 104, 144, 112, 144, DATA_OFFSET, dataSize, 0, 0, 0, 0, 0, 0).u64(/* id */ 1);
    return words(writeAttr(file), 104, 8).toArray();
  }

  public byte[] asFile() {
    return new ByteSink().bytes(header(records.size())).bytes(records).toArray();
  }

  public byte[] asPipe() {
    ByteSink pipe =
        new ByteSink(order).u64(magic()).u64(16).u32(RecordType.ATTR).u16(0).u16(8 + 128 + 8);
    return writeAttr(pipe).u64(1).bytes(records).toArray();
  }

  public Path writeTo(Path file) throws IOException {
    return Files.write(file, asFile());
  }

  private static long magic() {
    return java.nio.ByteBuffer.wrap("PERFILE2".getBytes(UTF_8))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong();
  }

  private ByteSink writeAttr(ByteSink sink) {
    long flags = EventAttr.SAMPLE_ID_ALL;
    sink.u32(EventAttr.TYPE_SOFTWARE).u32(128);
    words(
        sink,
        0,
        1000,
        sampleType,
        readFormat,
        order.equals(ByteOrder.BIG_ENDIAN) ? Long.reverse(flags) : flags);
    return words(sink, 0, 0, 0, branchKinds, registerMask, 0, registerMask, 0, 0, 0);
  }
}

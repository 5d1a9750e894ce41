package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RegisterSample;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.StackMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A stopped thread's registers, native stack and Python frames, all of one moment. */
final class Snapshot implements StackMemory {
  private static final long FIRST_FIELDS = SampleField.IP | SampleField.TID;
  private static final long UNWOUND_FIELDS =
      SampleField.CALLCHAIN | SampleField.REGS_USER | SampleField.STACK_USER;

  final int tid;
  final long time;
  final PythonStack python;
  final boolean wasDelayed;

  /** For how many samples it has stood in. {@link StandIns} guards it. */
  int uses;

  private final long instruction;
  private final long[] registers;
  private final long stackPointer;
  private final ByteBuffer stack;

  Snapshot(StoppedThread thread, byte[] stack, PythonStack python) {
    tid = thread.tid();
    time = thread.time();
    wasDelayed = thread.wasDelayed();
    instruction = thread.instruction();
    registers = thread.sampledRegisters();
    stackPointer = thread.stackPointer();
    this.stack = ByteBuffer.wrap(stack).order(ByteOrder.nativeOrder());
    this.python = python;
  }

  /** Whether an event's samples have no field that would contradict a snapshot. */
  static boolean fits(EventAttr attr) {
    long fields = attr.sampleType();
    return (fields & ~SampleField.BEFORE_CHAIN) == UNWOUND_FIELDS
        && (fields & FIRST_FIELDS) == FIRST_FIELDS;
  }

  /** The general registers of a sample, in its order. */
  static long[] registersOf(Sample sample) {
    long mask = sample.hasUserRegisters() ? sample.event().attr().userRegisterMask() : 0;
    long[] values = new long[Long.bitCount(mask)];
    for (int i = 0; mask != 0; mask &= mask - 1) {
      values[i++] = sample.userRegister(Long.numberOfTrailingZeros(mask));
    }
    return values;
  }

  boolean hasRegisters(long[] sampled) {
    return Arrays.equals(sampled, registers);
  }

  int stackSize() {
    return stack.capacity();
  }

  /**
   * The record of a sample in user mode, with this thread and its registers, and no stack of its
   * own.
   */
  Bytes inPlaceOf(PerfRecord sample, EventAttr attr) {
    int fixedSize = Long.BYTES * Long.bitCount(attr.sampleType() & SampleField.BEFORE_CHAIN);
    int ipField = PerfRecord.HEADER_SIZE + (attr.samples(SampleField.IDENTIFIER) ? Long.BYTES : 0);
    ByteSink record = RegisterSample.begin().bytes(sample.body().slice(0, fixedSize));
    record.patch(ipField, instruction, Long.BYTES);
    record.patch(ipField + Long.BYTES + Integer.BYTES, tid, Integer.BYTES);
    return RegisterSample.finish(record, registers);
  }

  @Override
  public long load(long address, long copied) {
    long offset = address - stackPointer;
    boolean isCopied = offset >= 0 && offset <= stack.capacity() - Long.BYTES;
    return isCopied ? stack.getLong((int) offset) : StackFrame.UNKNOWN;
  }

  @Override
  public void reached(StackFrame caller) {}
}

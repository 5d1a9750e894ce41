package dev.footfall.internal.capture.branches;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.events.Events;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.internal.perfdata.StoredChain;
import java.util.List;

/** Unwinds the state at the end of a burst, as if the kernel had sampled it. */
public final class BurstCallers implements AutoCloseable {
  /** With the branches, these fit in a record. */
  private static final int MOST_ENTRIES = 4096;

  /** A chain starts with the marker of user mode and the leaf. */
  private static final int FIRST_CALLER = 2;

  private static final int REGISTERS_OF_64_BITS = 2;

  private final LiveUnwinder unwinder = new LiveUnwinder(List.of());
  private final ByteSink state = new ByteSink();
  private final LiveRecords raw;
  private final LiveRecords stored;

  public BurstCallers() {
    AttrBuilder attr = Events.dummy().samples(SampleField.IP | SampleField.TID | SampleField.TIME);
    CallGraph.AUTO.applyTo(attr);
    stored = new LiveRecords(List.of(new DeclaredEvent("burst", attr, List.of(1L))));
    raw = new LiveRecords(List.of(new DeclaredEvent("burst", attr.forKernel(), List.of(1L))));
  }

  /** Any record but a sample, in order of time. */
  public void sideband(PerfRecord record) {
    unwinder.sideband(record);
  }

  public void endRound() {
    unwinder.endRound();
  }

  /** A burst that was cut short ends a few instructions after its {@code leaf}, in that frame. */
  void addChain(BurstSample burst, long leaf, SampleValues values) {
    Sample unwound = unwind(burst);
    values.caller(CpuMode.MARKER_USER).caller(leaf);
    for (int i = FIRST_CALLER; i < Math.min(unwound.callChainLength(), MOST_ENTRIES); i++) {
      values.caller(unwound.callChain(i));
    }
    if (unwound.callChainLength() > MOST_ENTRIES) {
      values.caller(StoredChain.NO_ROOM);
    }
  }

  private Sample unwind(BurstSample burst) {
    long[] registers = burst.end().registers;
    state.clear();
    state.u32(RecordType.SAMPLE).u16(CpuMode.USER.misc()).u16(0);
    state.u64(registers[SavedRegisters.RIP]).u32(burst.pid()).u32(burst.tid()).u64(burst.time());
    state.u64(0).u64(REGISTERS_OF_64_BITS); // the kernel's chain is empty
    for (long register : StoppedThread.inOrderOfSamples(registers)) {
      state.u64(register);
    }
    state
        .u64(0)
        .patch(PerfRecord.SIZE_FIELD, state.size(), Short.BYTES); // no copy inside the sample
    PerfRecord record = raw.moveTo(Bytes.of("a burst", state.toArray()), 0);
    stored.moveTo(unwinder.unwind(record, raw.sample(), burst.end()), 0);
    return stored.sample();
  }

  @Override
  public void close() {
    unwinder.close();
  }
}

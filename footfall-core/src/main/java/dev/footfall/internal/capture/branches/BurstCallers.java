package dev.footfall.internal.capture.branches;

import dev.footfall.internal.bytes.ByteSink;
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
import dev.footfall.internal.perfdata.RegisterSample;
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

  private final LiveUnwinder unwinder = new LiveUnwinder(List.of());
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
    ByteSink state = RegisterSample.begin();
    state.u64(registers[SavedRegisters.RIP]).u32(burst.pid()).u32(burst.tid()).u64(burst.time());
    PerfRecord record =
        raw.moveTo(RegisterSample.finish(state, StoppedThread.inOrderOfSamples(registers)), 0);
    stored.moveTo(unwinder.unwind(record, raw.sample(), burst.end()), 0);
    return stored.sample();
  }

  @Override
  public void close() {
    unwinder.close();
  }
}

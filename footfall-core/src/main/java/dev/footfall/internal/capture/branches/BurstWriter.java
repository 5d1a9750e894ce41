package dev.footfall.internal.capture.branches;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes a burst as one sample with a branch stack, and one sample for each read of a vtable. A
 * burst waits until the mappings of its time are known, since its callers depend on them.
 */
public final class BurstWriter {
  /** Beyond this, no threads are stopped until the recorder catches up. */
  private static final long MAX_WAITING_BYTES = 96 << 20;

  private final Queue<BurstSample> waiting =
      new PriorityQueue<>(Comparator.comparingLong(BurstSample::time));
  private final SampleValues values = new SampleValues();
  private final RecordEncoder branches;
  private final RecordEncoder loads;
  private final @Nullable BurstCallers callers;
  private long waitingBytes;
  private long samples;

  /** The encoders are those of {@link #branchEvent} and {@link #loadEvent}. */
  public BurstWriter(RecordEncoder branches, RecordEncoder loads, @Nullable BurstCallers callers) {
    this.branches = branches;
    this.loads = loads;
    this.callers = callers;
  }

  public static AttrBuilder branchEvent(boolean hasCallers) {
    AttrBuilder attr =
        new AttrBuilder(EventAttr.TYPE_SOFTWARE, EventNames.SOFTWARE.indexOf("cpu-clock"))
            .flags(EventAttr.EXCLUDE_KERNEL | AttrBuilder.EXCLUDE_HYPERVISOR)
            .period(1)
            .samples(SampleField.PERIOD)
            .branches(AttrBuilder.BRANCH_ANY | AttrBuilder.BRANCH_USER);
    if (hasCallers) {
      CallGraph.AUTO.applyTo(attr);
    }
    return attr;
  }

  /**
   * It has empty branch stacks, since {@code perf script -F brstack} wants them of every event, and
   * chains of one frame, without which llvm-profgen takes its samples for the next one's frames.
   */
  public static AttrBuilder loadEvent(boolean hasCallers) {
    return branchEvent(hasCallers).samples(SampleField.ADDR);
  }

  synchronized boolean hasRoom() {
    return waitingBytes < MAX_WAITING_BYTES;
  }

  synchronized void add(BurstSample burst) {
    waiting.add(burst);
    waitingBytes += burst.size();
  }

  /** Writes the bursts from before a time. One thread at a time may call it. */
  public void writeUntil(long time) {
    for (BurstSample burst = takeBefore(time); burst != null; burst = takeBefore(time)) {
      write(burst);
    }
  }

  public long samples() {
    return samples;
  }

  private synchronized @Nullable BurstSample takeBefore(long time) {
    BurstSample oldest = waiting.peek();
    if (oldest == null || oldest.time() >= time) {
      return null;
    }
    waitingBytes -= oldest.size();
    return waiting.poll();
  }

  /** As the hardware would have at the burst's end. */
  private void write(BurstSample burst) {
    LongArrayList taken = burst.branches();
    long newestTarget = taken.get(1);
    values.at(CpuMode.USER, newestTarget).period(burst.period());
    if (callers != null) {
      callers.addChain(burst, newestTarget, values);
    }
    for (int i = 0; i < taken.size(); i += 2) {
      values.branch(taken.get(i), taken.get(i + 1), false);
    }
    branches.at(burst.time()).sample(burst.pid(), burst.tid(), values);
    samples++;
    LongArrayList reads = burst.vtableReads();
    for (int i = 0; i < reads.size(); i += 2) {
      values.at(CpuMode.USER, reads.get(i)).dataAddress(reads.get(i + 1));
      values.caller(CpuMode.MARKER_USER).caller(reads.get(i));
      loads.at(burst.time()).sample(burst.pid(), burst.tid(), values);
    }
  }
}

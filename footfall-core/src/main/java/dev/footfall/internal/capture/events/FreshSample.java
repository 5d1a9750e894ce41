package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.RecordType;
import java.nio.ByteBuffer;

/** The newest sample of one CPU, while it is still in its ring. A flyweight. */
public final class FreshSample {
  private final Ring ring;
  private final LongObjectHashMap<EventAttr> layouts;
  private long stackPointer;
  private int stackOffset;
  private int stackSize;

  /** {@code layouts} has the attributes of the counters that count, by their ids. */
  FreshSample(Ring ring, LongObjectHashMap<EventAttr> layouts) {
    this.ring = ring.newLookout();
    this.layouts = layouts;
  }

  /** False if no sample has come since the last call. */
  boolean moveToNewest() {
    if (!ring.skipToNewest(this::isWantedSample)) {
      return false;
    }
    EventAttr layout = layouts.get(ring.u64(RecordPatch.SAMPLE_ID));
    stackOffset = layout == null ? -1 : Merger.stackOffset(ring, layout);
    int room = stackOffset < 0 ? 0 : (int) ring.u64(stackOffset - Long.BYTES);
    stackSize = room == 0 ? 0 : (int) ring.u64(stackOffset + room);
    stackPointer = layout == null || room == 0 ? 0 : StackTops.startOf(ring, stackOffset, layout);
    return true;
  }

  private boolean isWantedSample() {
    return ring.i32(0) == RecordType.SAMPLE && layouts.containsKey(ring.u64(RecordPatch.SAMPLE_ID));
  }

  public int pid() {
    return ring.i32(RecordPatch.SAMPLE_TID - Integer.BYTES);
  }

  public int tid() {
    return ring.i32(RecordPatch.SAMPLE_TID);
  }

  /** The same that the sample will have when it is shown. */
  public long time() {
    return ring.u64(RecordPatch.SAMPLE_TIME) + TimeNamespace.OWN_OFFSET;
  }

  /** 0 if the sample has no copy of the stack. */
  public long stackPointer() {
    return stackPointer;
  }

  /** Copies the stack from its pointer up, and returns how many bytes there were. */
  public int copyStack(byte[] target) {
    int length = Math.clamp(stackSize, 0, target.length);
    ring.copyTo(ByteBuffer.wrap(target), 0, stackOffset, length);
    return length;
  }
}

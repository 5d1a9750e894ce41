package dev.footfall.internal.capture.events;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.linux.TimeNamespace;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves the records of all rings to a backlog, in order of time: each sample once, and each record
 * with the id of a declared event. Not thread-safe.
 *
 * <p>A pass takes only what is older than its own start. Whatever such a record depends on, such as
 * the mapping of a sample's code, was written before it, and so is in some ring by then.
 */
final class Merger {
  /** Past this, samples are shed, which bounds both the recorder's memory and its delay. */
  private static final long MOST_WITH_SAMPLES = 24 << 20;

  private static final long MOST_IN_ALL = 32 << 20;

  private static final long SKIPPABLE =
      SampleField.BEFORE_CHAIN
          | SampleField.CALLCHAIN
          | SampleField.RAW
          | SampleField.REGS_USER
          | SampleField.STACK_USER
          | SampleField.CGROUP;

  private static final int MMAP2_PATH = 72;

  /**
   * What is known of a counter.
   *
   * @param declaredId that of the event whose records it writes
   * @param layout the attributes that the kernel has for it; null if it only tracks
   * @param place see {@link Duplicates#placeOf}
   * @param listener is run for each sample, as soon as that leaves its ring
   */
  record Origin(
      long declaredId, @Nullable EventAttr layout, long place, @Nullable Runnable listener) {
    /** Its records become those of the first event. */
    static final Origin TRACKER = new Origin(0, null, Duplicates.NOWHERE, null);

    boolean onlyTracks() {
      return layout == null;
    }
  }

  private final Backlog backlog;
  private final StackTops tops = new StackTops();
  private final int timeFromEnd;
  private final List<Ring> rings = new ArrayList<>();
  private final LongObjectHashMap<Origin> origins = new LongObjectHashMap<>();
  private final Duplicates duplicates = new Duplicates();
  private Ring[] ready = {};
  private long[] times = {};
  private Origin first = Origin.TRACKER;
  private boolean hasProbes;

  /** How many samples there was no room for. */
  long shed;

  /** How many mappings, births and deaths the kernel had no room for, in rings of their own. */
  long lostTracking;

  /** Set when a process has mapped a file. */
  boolean sawFile;

  /** {@code timeFromEnd} is where a record that is no sample has its time. */
  Merger(Backlog backlog, int timeFromEnd) {
    this.backlog = backlog;
    this.timeFromEnd = timeFromEnd;
  }

  void add(Ring ring) {
    rings.add(ring);
    ready = new Ring[rings.size()];
    times = new long[rings.size()];
  }

  /** The records of any other counter, which is a fine clock's, keep their ids. */
  void declare(long id, Origin origin) {
    origins.put(id, origin);
    duplicates.addCounterIn(origin.place);
    first = first.onlyTracks() ? origin : first;
    hasProbes |= origin.layout != null && Overload.isProbe(origin.layout);
  }

  /** How near the backlog is to shedding samples, from 0 to about 1. */
  double fullness() {
    return (double) backlog.size() / MOST_WITH_SAMPLES;
  }

  void pass() {
    long now = System.nanoTime() - TimeNamespace.OWN_OFFSET;
    int count = 0;
    for (int i = 0; i < ready.length; i++) {
      if (rings.get(i).refresh()) {
        ready[count] = rings.get(i);
        times[count++] = timeOf(rings.get(i));
      }
    }
    while (count > 0) {
      int oldest = 0;
      for (int i = 1; i < count; i++) {
        oldest = times[i] < times[oldest] ? i : oldest;
      }
      if (times[oldest] > now) {
        return;
      }
      Ring ring = ready[oldest];
      if (ring.i32(0) == RecordType.SAMPLE) {
        moveSample(ring);
      } else {
        moveOther(ring);
      }
      if (ring.advance()) {
        times[oldest] = timeOf(ring);
      } else {
        ready[oldest] = ready[--count];
        times[oldest] = times[count];
      }
    }
  }

  private long timeOf(Ring ring) {
    boolean isSample = ring.i32(0) == RecordType.SAMPLE;
    return ring.u64(isSample ? RecordPatch.SAMPLE_TIME : ring.recordSize() - timeFromEnd);
  }

  private void moveSample(Ring ring) {
    long id = ring.u64(RecordPatch.SAMPLE_ID);
    Origin origin = origins.get(id);
    if (origin != null && origin.listener != null) {
      origin.listener.run();
    }
    if (origin != null && duplicates.includes(ring.i32(RecordPatch.SAMPLE_TID), origin.place, id)) {
      return;
    }
    if (backlog.size() >= (hasProbes ? Overload.MOST_WITH_HITS : MOST_WITH_SAMPLES)) {
      shed += origin == null ? 0 : 1; // A fine clock's sample stands for a part of one.
      return;
    }
    EventAttr layout = Objects.requireNonNull((origin == null ? first : origin).layout);
    moveTrimmed(ring, layout, origin == null ? id : origin.declaredId);
  }

  /** The kernel pads a copy of the stack to the size that was asked for. That is left behind. */
  private void moveTrimmed(Ring ring, EventAttr layout, long id) {
    int size = ring.recordSize();
    int stack = stackOffset(ring, layout);
    int tail = layout.samples(SampleField.CGROUP) ? Long.BYTES : 0;
    int end = size - tail;
    if (stack < 0 || stack + ring.u64(stack - Long.BYTES) + Long.BYTES != end) {
      Backlog.Chunk chunk = move(ring, size, size);
      chunk.buffer.putLong(chunk.used - size + RecordPatch.SAMPLE_ID, id);
      return;
    }
    int used = tops.lengthIn(ring, stack, (int) ring.u64(end - Long.BYTES) & -Long.BYTES, layout);
    used = Overload.copyKept(layout, used, backlog.size());
    int length = stack + (used == 0 ? 0 : used + Long.BYTES) + tail;
    Backlog.Chunk chunk = move(ring, stack + used, length);
    int at = chunk.used - length;
    chunk
        .buffer
        .putShort(at + PerfRecord.SIZE_FIELD, (short) length)
        .putLong(at + RecordPatch.SAMPLE_ID, id);
    chunk
        .buffer
        .putLong(at + stack - Long.BYTES, used)
        .putLong(chunk.used - tail - Long.BYTES, used);
    if (tail != 0) {
      chunk.buffer.putLong(chunk.used - tail, ring.u64(end));
    }
  }

  /** Where the oldest sample has its copy of the stack, or -1. */
  static int stackOffset(Ring ring, EventAttr attr) {
    if (!attr.samples(SampleField.STACK_USER) || attr.samples(~SKIPPABLE)) {
      return -1;
    }
    int at =
        RecordPatch.BODY + Long.BYTES * Long.bitCount(attr.sampleType() & SampleField.BEFORE_CHAIN);
    if (attr.samples(SampleField.CALLCHAIN)) {
      at += Long.BYTES * (1 + (int) ring.u64(at));
    }
    if (attr.samples(SampleField.RAW)) {
      at += Integer.BYTES + ring.i32(at);
    }
    if (attr.samples(SampleField.REGS_USER)) {
      at += Long.BYTES * (1 + (ring.u64(at) == 0 ? 0 : Long.bitCount(attr.userRegisterMask())));
    }
    return at + Long.BYTES;
  }

  private void moveOther(Ring ring) {
    int size = ring.recordSize();
    Origin origin = origins.get(ring.u64(size - Long.BYTES));
    boolean isTracker = origin != null && origin.onlyTracks();
    if (ring.i32(0) == RecordType.EXIT) {
      duplicates.forget(ring.i32(RecordPatch.TASK_TID));
    }
    if (backlog.size() >= MOST_IN_ALL + (hasProbes ? Overload.MOST_WITH_HITS : 0)) {
      lostTracking++;
      return;
    }
    Backlog.Chunk chunk = move(ring, size, size);
    int at = chunk.used - size;
    if (origin != null) {
      RecordPatch.setId(chunk.buffer, at, size, (isTracker ? first : origin).declaredId);
    }
    if (isTracker && ring.i32(0) == RecordType.LOST) {
      lostTracking += ring.u64(RecordPatch.LOST_COUNT);
      // It still marks the gap, but readers take its count for samples.
      chunk.buffer.putLong(at + RecordPatch.LOST_COUNT, 0);
    } else if (ring.i32(0) == RecordType.MMAP2) {
      int path = at + MMAP2_PATH;
      sawFile |= chunk.buffer.get(path) == '/' && chunk.buffer.get(path + 1) != '/';
    }
  }

  private Backlog.Chunk move(Ring ring, int copied, int length) {
    Backlog.Chunk chunk = backlog.withRoomFor(length);
    ring.copyTo(chunk.buffer, chunk.used, copied);
    chunk.used += length;
    return chunk;
  }
}

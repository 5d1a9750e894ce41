package dev.footfall.internal.runtime.hotspot.watch;

import static dev.footfall.internal.perfdata.StackCopy.PAGE_SIZE;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.StackCopy;
import dev.footfall.internal.perfdata.StackTop;
import dev.footfall.internal.unwind.StackFrame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets a JVM's stacks past the pages that were never touched, at which the kernel stops copying. A
 * frame with a large buffer has such pages, and the whole of a JVM's start-up runs below one.
 *
 * <p>Reading a page from outside maps it, still all zeros, so later samples are whole. Earlier ones
 * can be completed only with frames that are known not to have changed since. That is so above the
 * outermost hole of the thread that creates the JVM: the hole is in {@code Threads::create_vm}, and
 * once that has returned, Java code soon writes over it.
 *
 * <p>If the recorder comes later than that, the unwinder still has the kernel's chain of frame
 * pointers. That does not serve {@code --call-graph dwarf}, nor a stack with compiled Java frames.
 */
final class StackHoles {
  private static final int MOST_TO_READ = 64 << 10;
  private static final int MOST_REMEMBERED = 1 << 12;
  private static final int THREAD_SHIFT = 47;
  private static final byte[] UNTOUCHED = new byte[PAGE_SIZE];

  /**
   * The stack from the start of a hole up, after unknown words for a copy that ends short of it.
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Base(int tid, long holeStart, long holeEnd, byte[] bytes) {}

  private final int pid;
  private final boolean seenFromStart;
  private final Set<Long> touched = new HashSet<>();
  private @Nullable ProcessMemory memory;
  private @Nullable Base base;
  private int creator;
  private boolean unreadable;

  StackHoles(int pid, boolean seenFromStart) {
    this.pid = pid;
    this.seenFromStart = seenFromStart;
  }

  /** The sample's record with the rest of its stack, or null if it needs none or cannot have it. */
  @Nullable Bytes complete(PerfRecord record, Sample sample) {
    long sp = Sighting.ABI.stackPointerOf(sample);
    long size = sample.userStack().size();
    if (size == 0 || !StackCopy.stopsAtPage(sample, sp) || StackTop.lengthIn(sample) < size) {
      return null;
    }
    int tid = sample.tid();
    long end = Math.ceilDiv(sp + size, PAGE_SIZE) * PAGE_SIZE;
    if (!isInBase(tid, end) && isNew(tid, end)) {
      byte[] above = read(end);
      // The launcher creates the JVM in its second thread, before there is any other.
      if (seenFromStart && creator == 0 && tid != pid) {
        creator = tid;
      }
      if (tid == creator && base == null) {
        base = fromOutermostHole(tid, end, above);
      }
    }
    return base != null && isInBase(tid, end)
        ? StackCopy.extend(
            record, sample, base.bytes, (int) (sp + size - base.holeStart) + StackCopy.COPYING_STEP)
        : null;
  }

  private boolean isInBase(int tid, long address) {
    return base != null && base.tid == tid && address >= base.holeStart && address < base.holeEnd;
  }

  private boolean isNew(int tid, long address) {
    if (touched.size() == MOST_REMEMBERED) {
      touched.clear();
    }
    return touched.add(address ^ ((long) tid << THREAD_SHIFT));
  }

  private static @Nullable Base fromOutermostHole(int tid, long address, byte[] above) {
    int top = (int) StackTop.lengthIn(Bytes.of("stack", above), address, tid);
    int end = top & -PAGE_SIZE;
    while (end > 0 && !isUntouched(above, end - PAGE_SIZE)) {
      end -= PAGE_SIZE;
    }
    int start = end;
    while (start > 0 && isUntouched(above, start - PAGE_SIZE)) {
      start -= PAGE_SIZE;
    }
    return top == above.length || start == end
        ? null
        : new Base(tid, address + start, address + end, afterUnknownWords(above, start));
  }

  private static byte[] afterUnknownWords(byte[] stack, int from) {
    ByteBuffer bytes =
        ByteBuffer.allocate(StackCopy.COPYING_STEP + stack.length - from)
            .order(ByteOrder.nativeOrder());
    while (bytes.position() < StackCopy.COPYING_STEP) {
      bytes.putLong(StackFrame.UNKNOWN);
    }
    return bytes.put(stack, from, stack.length - from).array();
  }

  private static boolean isUntouched(byte[] stack, int page) {
    return Arrays.equals(stack, page, page + PAGE_SIZE, UNTOUCHED, 0, PAGE_SIZE);
  }

  private byte[] read(long address) {
    byte[] bytes = new byte[MOST_TO_READ];
    int count = 0;
    try {
      if (memory == null && !unreadable) {
        memory = ProcessMemory.open(pid);
      }
      count = memory == null ? 0 : memory.readSome(address, bytes, 0, bytes.length);
    } catch (FootfallException goneOrForbidden) {
      unreadable = true; // The journal gets the reason from the reader of the JVM's code.
    }
    return Arrays.copyOf(bytes, count);
  }

  void close() {
    if (memory != null) {
      memory.close();
    }
  }
}

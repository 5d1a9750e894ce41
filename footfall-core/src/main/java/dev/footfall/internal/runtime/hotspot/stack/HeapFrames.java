package dev.footfall.internal.runtime.hotspot.stack;

import static dev.footfall.internal.runtime.hotspot.FrozenFrames.AROUND_ENTRY;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.FrozenFrames;
import dev.footfall.internal.runtime.hotspot.FrozenFrames.Chunk;
import dev.footfall.internal.unwind.StackFrame;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the frames that a sample's virtual thread had in the heap. They were read after the sample,
 * so they count only if the thread has neither yielded nor returned to one of them in between.
 *
 * <p>The scheduler makes a new task for each mount, and the carrier's frames refer to it. So the
 * same bytes above the entry mean the same mount. Within one, a return to a frame in the heap
 * overwrites the oldest frame on the stack, and leaves less in the heap.
 */
final class HeapFrames {
  private static final String ROOT = "jdk.internal.vm.Continuation.enter";

  /** A running frame has no return address below it, so its bytes tell less about it. */
  private static final long AT_ONCE_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

  /** Less of the carrier's frames than this may not have the task. */
  private static final int LEAST_OF_CARRIER = 384;

  /** The most that lies between the oldest thawed frame and the entry: arguments and padding. */
  private static final int MOST_BELOW_ENTRY = 4096;

  private static final int FAILED = -1;
  private static final int DONE = Integer.MAX_VALUE;

  /** The frames that the last {@link #find} found, innermost first. */
  final LongArrayList places = new LongArrayList();

  private final JvmCode code;
  private final CodeView view;
  private long[] words = {};
  private int end;

  /** Where the frame at hand starts, less what its callee has added to it. */
  private int ownSp;

  private String lastMethod = "";

  HeapFrames(JvmCode code, Port port) {
    view = new CodeView(code, port);
    this.code = code;
  }

  /**
   * The oldest frame that a sample has on its stack.
   *
   * @param callerSp where it ends
   * @param stack gives the sample's word at an address, or {@link StackFrame#UNKNOWN}
   */
  record Thawed(long time, long sp, boolean isRunning, long callerSp, LongUnaryOperator stack) {}

  /** Fills {@link #places}, and returns what they were found in. Null if nothing is proved. */
  @Nullable FrozenFrames find(Thawed oldest) {
    JvmCode.Readings readings = code.readingsOfHeap();
    if (readings == null || !holdFor(oldest, readings)) {
      return null;
    }
    places.elementsCount = 0;
    lastMethod = "";
    for (Chunk chunk : readings.after().chunks()) {
      if (!walk(chunk)) {
        return null;
      }
    }
    return lastMethod.equals(ROOT) ? readings.after() : null;
  }

  /** What tells the entry above a stub that is thawing frames, and so has none below it yet. */
  @Nullable FrozenFrames findEntry(long sp, LongUnaryOperator stack) {
    JvmCode.Readings readings = code.readingsOfHeap();
    return readings != null && isSameMount(sp, stack, readings.after()) ? readings.after() : null;
  }

  private static boolean holdFor(Thawed oldest, JvmCode.Readings readings) {
    FrozenFrames after = readings.after();
    FrozenFrames before = readings.before();
    if (Math.abs(after.entry() - oldest.callerSp) > MOST_BELOW_ENTRY
        || !isSameMount(oldest.sp, oldest.stack, after)) {
      return false;
    }
    if (before != null
        && before.wordCount() == after.wordCount()
        && isSameMount(oldest.sp, oldest.stack, before)) {
      return true;
    }
    if (oldest.isRunning && after.from() - oldest.time > AT_ONCE_NANOS) {
      return false;
    }
    long from =
        Math.max(oldest.sp - (oldest.isRunning ? 0 : Long.BYTES), after.entry() - AROUND_ENTRY);
    return from < after.entry() && firstDifference(oldest.stack, after, from) >= after.entry();
  }

  private static boolean isSameMount(long sp, LongUnaryOperator stack, FrozenFrames reading) {
    long entry = reading.entry();
    if (entry < sp) {
      return false;
    }
    long equalUntil = firstDifference(stack, reading, entry);
    // A sample's copy ends with the thread's stack.
    return equalUntil == entry + AROUND_ENTRY
        || (equalUntil >= entry + LEAST_OF_CARRIER
            && stack.applyAsLong(equalUntil) == StackFrame.UNKNOWN
            && reading.stackWordAt(equalUntil) != StackFrame.UNKNOWN);
  }

  private static long firstDifference(LongUnaryOperator stack, FrozenFrames reading, long from) {
    long at = from;
    while (at < reading.entry() + AROUND_ENTRY
        && stack.applyAsLong(at) == reading.stackWordAt(at)) {
      at += Long.BYTES;
    }
    return at;
  }

  private boolean walk(Chunk chunk) {
    words = chunk.words();
    end = chunk.end();
    ownSp = Chunk.FIRST_FRAME;
    for (int sp = ownSp; sp != DONE; ) {
      long pc = view.port.unsigned(wordAt(sp - 1L));
      BlobCode blob = code.codeAt(pc);
      int next =
          blob == null ? FAILED : blob.isInterpreter() ? interpreted(sp) : compiled(blob, pc);
      if (next <= sp) {
        return false;
      }
      sp = next;
    }
    return true;
  }

  /** In a chunk, a frame's pointers into the stack are distances in words. */
  private int interpreted(int sp) {
    long fp = sp - 2 + wordAt(sp - 2L);
    Bytecodes method =
        fp < sp || fp >= words.length ? null : code.methodAt(slot(fp, InterpreterFrame.METHOD));
    if (method == null) {
      return FAILED;
    }
    places.add(InterpreterFrame.placeIn(view.port, method, 0, offset -> slot(fp, offset)));
    lastMethod = method.method().name();
    ownSp = (int) (fp + slot(fp, InterpreterFrame.CALLER_SP));
    return fp + slot(fp, view.port.localsSlot()) + 1 >= end ? DONE : (int) fp + 2;
  }

  private int compiled(BlobCode blob, long pc) {
    Compilation compilation = blob.blob().compilation();
    if (compilation == null || !view.isReturnAddress(blob, pc)) {
      return FAILED;
    }
    long original =
        CodeView.isDeoptHandler(blob, pc) ? slot(ownSp, compilation.savedPcOffset()) : pc;
    if (!blob.blob().contains(original)) {
      return FAILED;
    }
    places.add(original - 1);
    lastMethod = blob.blob().name();
    ownSp += blob.blob().frameSize() / Long.BYTES;
    return ownSp >= end - Chunk.FIRST_FRAME ? DONE : ownSp;
  }

  private long slot(long base, long offset) {
    return wordAt(base + offset / Long.BYTES);
  }

  private long wordAt(long index) {
    return index >= 0 && index < words.length ? words[(int) index] : 0;
  }
}

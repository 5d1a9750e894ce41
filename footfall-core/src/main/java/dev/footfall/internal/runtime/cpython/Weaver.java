package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.EventNames;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.WalkedStack;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Places one process's Python frames. Each native frame of the evaluator is shown as called by the
 * Python frames that it runs, as under CPython's own trampolines.
 */
final class Weaver {
  private static final int LARGEST_EVALUATOR_FRAME = 4096;
  private static final int LARGEST_TRAMPOLINE_FRAME = 16;
  private static final int DUMMY_EVENT = EventNames.SOFTWARE.indexOf("dummy");
  private static final int MOST_CALL_SITES = 4096;
  private static final long LESSON_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  final PythonProcess process;
  private final LoadedBuild interpreter;
  private final FrameNames names;
  private final Recall recall;

  /**
   * Where the evaluator was called from, mixed with the size of its frame. A compiler moves its
   * rare paths out of its symbol, and in a stripped binary they are known by these.
   */
  private final LongHashSet callSites = new LongHashSet();

  // Of the current stack: the levels of the evaluator's frames, and of each Python call's.
  private final IntArrayList evaluators = new IntArrayList();
  private final IntArrayList levels = new IntArrayList();
  private final LongArrayList words = new LongArrayList();

  /** Whether the last Python frame was the mark for unread ones, which is not repeated. */
  private boolean isInGap;

  private long lastLesson = System.nanoTime() - LESSON_PAUSE_NANOS;

  Weaver(PythonProcess process, LoadedBuild interpreter, FrameNames names) {
    this.process = process;
    this.interpreter = interpreter;
    this.names = names;
    recall = new Recall(process.layout.inlinesCalls(), process.codes::isReplaced);
  }

  /**
   * @param glanced the frames that were read just after the sample, if any
   * @param standIn or else the snapshot that the sample was made of, if any
   */
  void weave(
      Sample sample,
      @Nullable PythonStack glanced,
      @Nullable Snapshot standIn,
      WalkedStack stack,
      LongConsumer chain) {
    process.standIns.takeLessons(recall::learn);
    findEvaluators(stack);
    PythonStack python = standIn == null ? glanced : standIn.python;
    if (isOfBlockedThread(sample) && stack.depth() > 0) {
      python = process.readRunning(sample.tid(), stack.start(0));
    } else if (python == null && wasInPython()) {
      learnFromThePresent(sample, stack); // or the first callers seen would pass for the only ones
    }
    if (python != null && place(python, stack)) {
      emit(python, stack, chain);
      return;
    }
    isInGap = false;
    for (int level = 0, next = 0; level < stack.depth(); level++) {
      emitNative(stack, level, chain);
      if (next < evaluators.size() && evaluators.get(next) == level) {
        emitRecalled(sample, standIn, stack, evaluators.get(next++), chain);
      }
    }
  }

  /** Whether the last stack that was woven has a frame of the evaluator. */
  boolean wasInPython() {
    return !evaluators.isEmpty();
  }

  /** The kernel takes no samples of this event, and while recording it has no name. */
  static boolean isOfBlockedThread(Sample sample) {
    EventAttr attr = sample.event().attr();
    return attr.type() == EventAttr.TYPE_SOFTWARE && attr.config() == DUMMY_EVENT;
  }

  private void findEvaluators(WalkedStack stack) {
    evaluators.clear();
    for (int level = 0; level < stack.depth(); level++) {
      if (interpreter.isEvaluator(stack.place(level))) {
        evaluators.add(level);
        learnCallSite(stack, level);
      } else if (callSites.contains(callSiteOf(stack, level))) {
        evaluators.add(level);
      }
    }
  }

  /** A leaf may be in the prologue, where its frame is smaller. */
  private void learnCallSite(WalkedStack stack, int level) {
    if (level > 0 && level + 1 < stack.depth() && callSites.size() < MOST_CALL_SITES) {
      callSites.add(callSiteOf(stack, level));
    }
  }

  private static long callSiteOf(WalkedStack stack, int level) {
    long caller = level + 1 < stack.depth() ? stack.place(level + 1) : 0;
    return caller * LARGEST_EVALUATOR_FRAME + stack.end(level) - stack.start(level);
  }

  /** Finds the level of each call. Returns false if the frames are not those of this stack. */
  private boolean place(PythonStack python, WalkedStack stack) {
    levels.clear();
    List<EvaluatorCall> calls = python.calls();
    int beyond = stack.depth() - 1;
    if (calls.isEmpty() || beyond < 0) {
      return false;
    } else if (process.layout.inlinesCalls()) {
      int level = 0;
      for (EvaluatorCall call : calls) {
        while (level < beyond && (call.anchor() == 0 || call.anchor() >= stack.end(level))) {
          level++;
        }
        boolean isInside = call.anchor() >= stack.start(level) && call.anchor() < stack.end(level);
        boolean isPastCut = !stack.isWhole() && level == beyond && !evaluators.isEmpty();
        if (!isInside && !isPastCut && call.anchor() != 0) {
          return false;
        } else if (isInside) {
          learnCallSite(stack, level);
        }
        levels.add(level);
      }
      return true;
    }
    // One frame for each evaluator, but the innermost may be entering or leaving its own.
    int surplus = evaluators.size() - calls.size();
    if (evaluators.isEmpty() || (surplus < 0 && stack.isWhole())) {
      return false;
    }
    int first = surplus == 1 && stack.isWhole() && !python.isCut() ? 1 : 0;
    for (int i = first; i < first + calls.size(); i++) {
      levels.add(i < evaluators.size() ? evaluators.get(i) : beyond);
    }
    return true;
  }

  private void emit(PythonStack python, WalkedStack stack, LongConsumer chain) {
    for (int level = 0, next = 0; level < stack.depth(); level++) {
      emitNative(stack, level, chain);
      for (; next < levels.size() && levels.get(next) == level; next++) {
        emit(python.calls().get(next).frames(), chain);
        if (python.isCut() && next == levels.size() - 1) {
          chain.accept(names.unread());
        }
      }
    }
  }

  private void emit(List<EvaluatorCall.Frame> frames, LongConsumer chain) {
    for (EvaluatorCall.Frame frame : frames) {
      chain.accept(names.addressOf(process, frame.code(), frame.offset()));
    }
  }

  /** Leaves out the trampolines of {@code -X perf}, which would name each function twice. */
  private void emitNative(WalkedStack stack, int level, LongConsumer chain) {
    boolean isTrampoline =
        interpreter.isGenerated(stack.place(level))
            && evaluators.contains(level - 1)
            && stack.end(level) - stack.start(level) <= LARGEST_TRAMPOLINE_FRAME;
    if (!isTrampoline) {
      chain.accept(stack.place(level));
    }
  }

  private void emitRecalled(
      Sample sample, @Nullable Snapshot standIn, WalkedStack stack, int level, LongConsumer chain) {
    words.clear();
    stack.addRegisters(level, words);
    int registers = words.size();
    Bytes copy = sample.userStack();
    long start = stack.start(level) - stack.start(0);
    long size = Math.min(stack.end(level) - stack.start(level), LARGEST_EVALUATOR_FRAME);
    for (long at = start; at < start + size; at += Long.BYTES) {
      long copied = copy.contains(at, Long.BYTES) ? copy.u64(at) : StackFrame.UNKNOWN;
      words.add(standIn == null ? copied : standIn.load(stack.start(0) + at, copied));
    }

    Recall.Finding found = recall.find(words, registers);
    if (found != null && !found.code().isShim()) {
      chain.accept(names.addressOf(process, found.code(), found.offset()));
      isInGap = false;
    }
    OuterFrames callers = found == null ? null : found.callers();
    if ((callers == null || callers.hasGap()) && !isInGap) {
      chain.accept(names.unread());
      isInGap = true;
    }
    if (callers != null && !callers.frames().isEmpty()) {
      emit(callers.frames(), chain);
      isInGap = false;
    }
  }

  /** The thread may still be in the same system call, or at least under the same callers. */
  private void learnFromThePresent(Sample sample, WalkedStack stack) {
    if (System.nanoTime() - lastLesson < LESSON_PAUSE_NANOS) {
      return;
    }
    PythonStack now = process.readRunning(sample.tid(), stack.start(0));
    lastLesson = System.nanoTime();
    if (now != null) {
      recall.learn(now);
    }
  }
}

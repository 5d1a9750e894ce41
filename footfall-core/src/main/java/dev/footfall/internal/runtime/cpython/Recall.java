package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the Python frames of a sample that has neither a glance nor a stop to stand in for it.
 *
 * <p>An evaluator keeps its next instruction and its frame's address in registers or on the stack,
 * so the sample has both. The first gives the function and the line, if that code has been read
 * before. From 3.11 on, that function's callers are those that every read saw under it at that
 * address. Where reads saw different ones, only what they share is shown.
 */
final class Recall {
  private static final int MOST_FRAMES = 1 << 16;

  /** Comparing callers takes time for each, so the middle of a deep stack is not learned. */
  private static final int MOST_COMPARED = 16;

  /**
   * What a sample tells of one call of the evaluator.
   *
   * @param callers null if the function was never seen at its address
   */
  record Finding(Code code, int offset, @Nullable OuterFrames callers) {}

  /** A frame with its callers in the same evaluator, and another function's at its address. */
  private static final class Path {
    final Code code;
    final @Nullable Path other;
    OuterFrames callers;

    Path(Code code, OuterFrames callers, @Nullable Path other) {
      this.callers = callers;
      this.code = code;
      this.other = other;
    }
  }

  private final boolean inlinesCalls;
  private final Predicate<Code> isReplaced;
  private final TreeMap<Long, Code> byBytecode = new TreeMap<>();
  private final LongObjectHashMap<Path> byFrame = new LongObjectHashMap<>();
  private long framesKept;

  Recall(boolean inlinesCalls, Predicate<Code> isReplaced) {
    this.inlinesCalls = inlinesCalls;
    this.isReplaced = isReplaced;
  }

  void learn(PythonStack stack) {
    if (framesKept > MOST_FRAMES) {
      byBytecode.clear();
      byFrame.clear();
      framesKept = 0;
    }
    for (EvaluatorCall call : stack.calls()) {
      List<EvaluatorCall.Frame> frames = call.frames();
      for (int i = 0; i < frames.size(); i++) {
        Code code = frames.get(i).code();
        if (!code.equals(byBytecode.get(code.start()))) {
          byBytecode.subMap(code.start(), code.end()).clear();
          byBytecode.put(code.start(), code);
          framesKept++;
        }
        if (inlinesCalls && (i < MOST_COMPARED || frames.size() - i < MOST_COMPARED)) {
          learn(frames, i);
        }
      }
    }
  }

  private void learn(List<EvaluatorCall.Frame> frames, int index) {
    EvaluatorCall.Frame frame = frames.get(index);
    Path path = pathOf(frame.address(), frame.code());
    List<EvaluatorCall.Frame> callers = frames.subList(index + 1, frames.size());
    if (path == null) {
      Path other = byFrame.get(frame.address());
      byFrame.put(frame.address(), new Path(frame.code(), new OuterFrames(callers, false), other));
      framesKept += 1 + frames.size() / Long.SIZE; // it keeps the whole list alive
    } else {
      path.callers = path.callers.sharedWith(callers);
    }
  }

  /**
   * Null if the words name no known code, or leave a doubt.
   *
   * @param words an evaluator's registers, and then its stack slots, which may be stale
   */
  @Nullable Finding find(LongArrayList words, int registers) {
    List<Finding> found = new ArrayList<>();
    for (int i = 0; i < words.size() && (i != registers || found.isEmpty()); i++) {
      long word = words.get(i);
      Map.Entry<Long, Code> below = byBytecode.floorEntry(word);
      if (below != null && word <= below.getValue().end() && word % LineTables.CODE_UNIT == 0) {
        Code code = below.getValue();
        int offset = (int) (word - code.start()) - LineTables.CODE_UNIT;
        found.add(new Finding(code, offset, callersOf(code, words)));
      }
    }
    if (found.stream().anyMatch(finding -> finding.callers != null)) {
      found.removeIf(finding -> finding.callers == null);
    }
    Finding best = null;
    for (Finding finding : found) {
      if (best != null && !best.code.equals(finding.code)) {
        return null;
      }
      best = best == null || finding.offset > best.offset ? finding : best;
    }
    return best == null || isReplaced.test(best.code) ? null : best;
  }

  private @Nullable OuterFrames callersOf(Code code, LongArrayList words) {
    if (!inlinesCalls) {
      return new OuterFrames(List.of(), false);
    }
    for (int i = 0; i < words.size(); i++) {
      Path path = pathOf(words.get(i), code);
      if (path != null) {
        return path.callers;
      }
    }
    return null;
  }

  private @Nullable Path pathOf(long frame, Code code) {
    Path path = byFrame.get(frame);
    while (path != null && !path.code.equals(code)) {
      path = path.other;
    }
    return path;
  }
}

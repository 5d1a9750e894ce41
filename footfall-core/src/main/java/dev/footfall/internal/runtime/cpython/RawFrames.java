package dev.footfall.internal.runtime.cpython;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.runtime.StaleException;
import java.util.ArrayList;
import java.util.List;

/**
 * A thread's frames as addresses, leaf first. That is all that must be read while the thread stands
 * still: code objects last, so naming can wait.
 */
final class RawFrames {
  /** Deeper stacks lose their outer frames. */
  static final int MOST = 2048;

  /** Frames hold code objects with flags in their lowest bits, from 3.14 on. */
  private static final long REFERENCE_BITS = ~7L;

  /** The least value of a frame's {@code owner} that marks one of the evaluator's own. */
  private static final int OWNED_BY_EVALUATOR = 3;

  /**
   * One frame.
   *
   * @param instruction an index up to 3.10, and then an address
   */
  record Frame(long address, long code, long instruction) {}

  final List<Frame> frames = new ArrayList<>();

  /** For each call of the evaluator, how many of the frames belong to it and to those it called. */
  final IntArrayList ends = new IntArrayList();

  /** For each call, an address inside its native frame, or 0 if that is not known. */
  final LongArrayList anchors = new LongArrayList();

  boolean isCut;

  /** No frames. */
  RawFrames() {}

  /** Walks from a thread state. Throws a {@link StaleException} if that leads astray. */
  RawFrames(PythonLayout layout, long state, Pages pages) {
    PythonLayout.ThreadState thread = layout.thread();
    PythonLayout.Frame fields = layout.frame();
    long top = pages.u64(state + thread.top());
    long cframe = thread.cframeFrame() == PythonLayout.ABSENT ? 0 : top;
    long frame = cframe == 0 ? top : pages.u64(cframe + thread.cframeFrame());
    for (int steps = 0; frame != 0; frame = pages.u64(frame + fields.previous())) {
      if (++steps > 2 * MOST || frames.size() == MOST) {
        isCut = true;
        break;
      } else if (!layout.inlinesCalls()) {
        add(frame, pages, fields, pages.i32(frame + fields.instruction()));
        endCall(0);
      } else if (layout.hasEntryFrames()) {
        if (pages.u8(frame + fields.boundary()) >= OWNED_BY_EVALUATOR) {
          endCall(frame);
        } else {
          add(frame, pages, fields, pages.u64(frame + fields.instruction()));
        }
      } else {
        if (isBetweenCalls() && pages.u64(cframe + thread.cframeFrame()) != frame) {
          throw new StaleException(
              "a Python stack was read with a frame that its evaluator does not run");
        }
        add(frame, pages, fields, pages.u64(frame + fields.instruction()));
        if (pages.u8(frame + fields.boundary()) != 0) {
          endCall(cframe);
          cframe = pages.u64(cframe + thread.cframePrevious());
        }
      }
    }
    if (!isBetweenCalls()) {
      if (!isCut) {
        throw new StaleException("a Python stack was read with a frame that has no caller yet");
      }
      endCall(0);
    }
  }

  boolean isEmpty() {
    return ends.isEmpty();
  }

  /** Whether it has the same functions in the same places. They may have run on. */
  boolean isSameAs(RawFrames other) {
    boolean isSame = frames.size() == other.frames.size() && anchors.equals(other.anchors);
    for (int i = 0; isSame && i < frames.size(); i++) {
      Frame frame = frames.get(i);
      isSame =
          frame.address == other.frames.get(i).address && frame.code == other.frames.get(i).code;
    }
    return isSame;
  }

  private void add(long frame, Pages pages, PythonLayout.Frame fields, long instruction) {
    frames.add(new Frame(frame, pages.u64(frame + fields.code()) & REFERENCE_BITS, instruction));
  }

  private void endCall(long anchor) {
    ends.add(frames.size());
    anchors.add(anchor);
  }

  private boolean isBetweenCalls() {
    return frames.size() == (ends.isEmpty() ? 0 : ends.get(ends.size() - 1));
  }
}

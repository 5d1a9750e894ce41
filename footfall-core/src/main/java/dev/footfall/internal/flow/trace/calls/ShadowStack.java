package dev.footfall.internal.flow.trace.calls;

import static dev.footfall.internal.pt.PacketEvent.NO_ADDRESS;

import dev.footfall.internal.flow.trace.DecodedBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's frames, and how many of them its listener has been told of. */
final class ShadowStack {
  static final int ABSENT = -1;

  /** Calls deeper than this are counted, and shown as part of the deepest frame. */
  private static final int MOST_FRAMES = 1 << 16;

  /** Frames are reused. */
  static final class Frame {
    TracedFunction function;
    @Nullable DecodedBlock caller;
    long returnAddress;

    /** Where a longjmp to this frame would land. */
    long landing;

    /** Whether no call made this frame: an interrupt did, or the flow was found in it. */
    boolean inferred;

    /** What had just run when an interrupt made this frame, and is taken up again after it. */
    @Nullable Stretch suspended;

    /** Whether its code has loaded the stack pointer, and so may leave for another stack. */
    boolean loadedStack;

    Frame(TracedFunction function) {
      this.function = function;
    }
  }

  /** A frame of a stack that is not running. Those that are equal are at the same calls. */
  record Saved(
      TracedFunction function,
      @Nullable DecodedBlock caller,
      long returnAddress,
      long landing,
      boolean loadedStack) {
    Saved calledAs(Saved other) {
      return new Saved(function, other.caller, other.returnAddress, landing, loadedStack);
    }

    // Each of the decoder's threads has a block of its own for one call.
    @Override
    public boolean equals(Object other) {
      return other instanceof Saved that
          && that.function.number() == function.number()
          && that.returnAddress == returnAddress
          && that.landing == landing
          && that.loadedStack == loadedStack;
    }

    @Override
    public int hashCode() {
      return 31 * function.number() + Long.hashCode(returnAddress);
    }
  }

  private final CallListener listener;
  private Frame[] frames = new Frame[16];
  private int depth;
  private int topFunction = ABSENT;
  private int told;
  private long hidden;

  ShadowStack(CallListener listener) {
    this.listener = listener;
  }

  int depth() {
    return depth;
  }

  Frame frame(int level) {
    return frames[level];
  }

  boolean isIn(Stretch stretch) {
    return topFunction == stretch.functionNumber;
  }

  /** Pushes and tells a call if there is a frame to reuse, and returns whether there was. */
  boolean call(Stretch caller, Stretch callee) {
    Frame frame = depth > 0 && depth < frames.length ? frames[depth] : null;
    if (frame == null) {
      return false;
    }
    open(frame, callee.function, caller.last, caller.end);
    told = depth;
    listener.enter(callee.function, caller.last);
    return true;
  }

  /** Pops and tells the top frame if its return to {@code next} has no further effect. */
  boolean returnToCaller(Stretch next) {
    if (depth < 2 || hidden != 0) {
      return false;
    }
    Frame top = frames[depth - 1];
    if (top.returnAddress != next.address
        || top.suspended != null
        || top.loadedStack
        || top.function.savesContext()
        || frames[depth - 2].function.number() != next.functionNumber) {
      return false;
    }
    told = --depth;
    topFunction = next.functionNumber;
    listener.leave();
    return true;
  }

  /** Returns the new frame, or null if the stack is too deep for one. */
  @Nullable Frame push(TracedFunction function, @Nullable DecodedBlock caller, long returnAddress) {
    if (depth == MOST_FRAMES) {
      hidden++;
      return null;
    }
    if (depth == frames.length) {
      frames = Arrays.copyOf(frames, 2 * depth);
    }
    if (frames[depth] == null) {
      frames[depth] = new Frame(function);
    }
    Frame frame = frames[depth];
    open(frame, function, caller, returnAddress);
    return frame;
  }

  private void open(
      Frame frame, TracedFunction function, @Nullable DecodedBlock caller, long returnAddress) {
    depth++;
    topFunction = function.number();
    frame.function = function;
    frame.caller = caller;
    frame.returnAddress = returnAddress;
    frame.landing = NO_ADDRESS;
    frame.inferred = false;
    frame.loadedStack = false;
    frame.suspended = null;
  }

  /** The frames, oldest first. */
  List<Saved> save() {
    List<Saved> saved = new ArrayList<>(depth);
    for (int level = 0; level < depth; level++) {
      Frame frame = frames[level];
      saved.add(
          new Saved(
              frame.function, frame.caller, frame.returnAddress, frame.landing, frame.loadedStack));
    }
    return saved;
  }

  /** Replaces all frames. Unless they are the {@code whole} stack, the oldest has no caller. */
  void restore(List<Saved> saved, boolean whole) {
    cut(0);
    for (Saved each : saved) {
      Frame frame =
          push(each.function, each.caller, whole || depth > 0 ? each.returnAddress : NO_ADDRESS);
      if (frame != null) {
        frame.landing = each.landing;
        frame.loadedStack = each.loadedStack;
      }
    }
  }

  /** Returns whether there was a call too deep for a frame, which has now returned. */
  boolean popHidden() {
    if (hidden == 0) {
      return false;
    }
    hidden--;
    return true;
  }

  /** Leaves {@code newDepth} frames. */
  void cut(int newDepth) {
    untell(newDepth);
    depth = newDepth;
    topFunction = depth == 0 ? ABSENT : frames[depth - 1].function.number();
    hidden = 0;
  }

  /** Makes the top frame one of {@code function}, as a tail call does. */
  void become(TracedFunction function) {
    if (depth == 0) {
      push(function, null, NO_ADDRESS);
    } else if (topFunction != function.number()) {
      Frame top = frames[depth - 1];
      topFunction = function.number();
      top.function = function;
      top.landing = NO_ADDRESS;
      if (told == depth) {
        listener.replace(function, depth == 1 ? null : top.caller);
      }
    }
  }

  /** The level of the newest frame that returns to {@code address}, or {@link #ABSENT}. */
  int returningTo(long address) {
    int level = depth - 1;
    while (level >= 0 && frames[level].returnAddress != address) {
      level--;
    }
    return level;
  }

  /** The level below {@code limit} that an unwinding to a stretch means, or {@link #ABSENT}. */
  int landingFor(Stretch target, int limit) {
    int newest = ABSENT;
    for (int level = limit - 1; level >= 0; level--) {
      if (frames[level].landing == target.address) {
        return level;
      }
      if (newest == ABSENT && frames[level].function.number() == target.function.number()) {
        newest = level;
      }
    }
    return newest;
  }

  /** Brings the listener up to date. */
  void tell() {
    for (; told < depth; told++) {
      listener.enter(frames[told].function, told == 0 ? null : frames[told].caller);
    }
  }

  /** Has the listener leave all frames above {@code kept}. */
  void untell(int kept) {
    for (; told > kept; told--) {
      listener.leave();
    }
  }
}

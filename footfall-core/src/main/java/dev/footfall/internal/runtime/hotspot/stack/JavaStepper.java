package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import dev.footfall.internal.runtime.hotspot.FrozenFrames;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;
import org.jspecify.annotations.Nullable;

/**
 * Adapts {@link JavaFrames} to the unwinder. Nearly all frames wait in an ordinary call from one
 * Java method to another, and take a shorter way.
 */
public final class JavaStepper implements FrameStepper {
  // What sizeAt gives besides the sizes of compiled frames.
  private static final int UNUSUAL = 0;
  private static final int INTERPRETED = -1;

  private static final int SLOT_BITS = 13;

  private final JvmCode code;
  private final Port port;
  private final JavaFrames frames;
  private final HeapFrames heapFrames;

  // The words of a slot, which lie together since most lookups miss the processor's caches.
  private static final int ADDRESS = 0;
  private static final int EPOCH = 1;
  private static final int SIZE = 2;
  private static final int COMPILE_ID = 3;
  private static final int SLOT_WORDS = 4;

  /** Remembers {@link #sizeAt} for return addresses. */
  private final long[] slots = new long[SLOT_WORDS << SLOT_BITS];

  private long epoch;

  /** Of the frame that the last step returned to. */
  private int callerSize;

  // Of the frame that the last step left; 0 before the first.
  private long calleeSp;
  private boolean calleeWasRunning;

  public JavaStepper(JvmCode code, Abi abi) {
    port = Port.of(abi);
    this.code = code;
    frames = new JavaFrames(code, port);
    heapFrames = new HeapFrames(code, port);
  }

  @Override
  public void begin(Sample sample) {
    code.begin(sample);
    calleeSp = 0;
    callerSize = UNUSUAL;
  }

  @Override
  public boolean ownsCaller() {
    return callerSize != UNUSUAL;
  }

  @Override
  public Step step(StackFrame frame) {
    int size = callerSize;
    if (size == UNUSUAL) {

      code.moveTo(frame.pid(), frame.time());
      epoch = code.epoch();
      if (!code.isGenerated(frame.pc())) {
        return Step.DECLINED;
      }
      size = frame.isInterrupted() ? UNUSUAL : sizeAt(frame.pc());
    }
    callerSize = UNUSUAL;
    long sp = frame.sp();
    boolean isRunning = frame.isInterrupted();
    boolean left =
        size == INTERPRETED ? leaveInterpreted(frame) : size > 0 && leaveCompiled(frame, size);
    Step step = left ? Step.RETURNED : examine(frame);
    calleeSp = sp;
    calleeWasRunning = isRunning;
    if (size <= 0) {
      code.reached(frame.place());
    }
    return step;
  }

  private boolean leaveCompiled(StackFrame frame, int size) {
    long sp = frame.sp() + size;
    long fp = frame.load(sp - 2 * Long.BYTES);
    return returnIfUsual(frame, frame.load(sp - Long.BYTES), sp, fp);
  }

  private boolean leaveInterpreted(StackFrame frame) {
    long fp = frame.fp();
    if (fp == StackFrame.UNKNOWN) {
      return false;
    }
    long sp = port.callerSp(frame.load(fp + InterpreterFrame.CALLER_SP), fp);
    Bytecodes method = code.methodAt(frame.load(fp + InterpreterFrame.METHOD));
    if (method == null || sp == StackFrame.UNKNOWN) {
      return false;
    }
    frame.showAs(InterpreterFrame.placeIn(port, method, fp, frame::load));
    long callerFp = frame.load(fp);
    return returnIfUsual(frame, frame.load(fp + Long.BYTES), sp, callerFp);
  }

  private boolean returnIfUsual(StackFrame frame, long pc, long sp, long fp) {
    callerSize = sizeAt(port.unsigned(pc));
    if (callerSize != UNUSUAL) {
      frame.returnTo(pc, sp, fp);
    }
    return callerSize != UNUSUAL;
  }

  /**
   * The size of a compiled frame that waits at a return address, or what else is there. Such a
   * compiled frame counts as reached.
   */
  private int sizeAt(long pc) {
    int slot = SLOT_WORDS * (int) ((pc * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    boolean isKnown = slots[slot + ADDRESS] == pc;
    if (isKnown && epoch != 0 && slots[slot + EPOCH] == epoch) {
      return (int) slots[slot + SIZE];
    }
    BlobCode blob = code.codeAt(pc);
    if (blob == null) {
      return UNUSUAL;
    }
    Compilation compilation = blob.blob().compilation();
    int size;
    if (compilation == null) {
      size = blob.isInterpreter() ? INTERPRETED : UNUSUAL;
    } else {
      boolean waits =
          (isKnown && slots[slot + COMPILE_ID] == compilation.id() && slots[slot + SIZE] > 0)
              || (compilation.tier() != 0
                  && blob.scopes().hasEntryAt((int) (pc - blob.blob().start()))
                  && !CodeView.isDeoptHandler(blob, pc));
      size = waits ? blob.blob().frameSize() : UNUSUAL;
    }
    if (size > 0) {
      code.reached(pc - 1);
    }
    slots[slot + ADDRESS] = pc;
    slots[slot + EPOCH] = epoch;
    slots[slot + SIZE] = size;
    slots[slot + COMPILE_ID] = compilation == null ? 0 : compilation.id();
    return size;
  }

  private Step examine(StackFrame frame) {
    JavaFrames.Finding found =
        frames.examine(
            frame.pid(),
            frame.time(),
            frame.pc(),
            frame.isInterrupted(),
            frame::register,
            frame::load);
    if (found == null) {
      return Step.DECLINED;
    }
    if (found.place() == JavaFrames.NO_PLACE) {
      frame.hide();
    } else {
      frame.showAs(found.place());
    }
    CallerFrame caller = found.caller();
    if (caller == null) {
      Cut obstacle = frames.obstacleAt(frame.pc());
      boolean passed =
          obstacle.equals(JavaCuts.CONTINUATION)
              && (found.place() == JavaFrames.NO_PLACE
                  ? passBarrier(frame)
                  : returnToEntry(frame, heapFrames.findEntry(frame.sp(), frame::load)));
      return passed ? Step.RETURNED : frame.stuck(obstacle);
    }
    frame.returnTo(caller.pc(), caller.sp(), caller.fp());
    return Step.RETURNED;
  }

  /** Adds a virtual thread's frames in the heap, and goes on with its carrier's. */
  private boolean passBarrier(StackFrame frame) {
    FrozenFrames frozen =
        heapFrames.find(
            new HeapFrames.Thawed(
                frame.time(), calleeSp, calleeWasRunning, frame.sp(), frame::load));
    for (int i = 0; frozen != null && i < heapFrames.places.size(); i++) {
      code.reached(heapFrames.places.get(i));
      frame.addCallee(heapFrames.places.get(i));
    }
    return returnToEntry(frame, frozen);
  }

  private static boolean returnToEntry(StackFrame frame, @Nullable FrozenFrames reading) {
    if (reading != null) {
      frame.returnTo(reading.entryPc(), reading.entry(), StackFrame.UNKNOWN);
    }
    return reading != null;
  }
}

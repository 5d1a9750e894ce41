package dev.footfall.internal.runtime.v8;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.runtime.v8.FrameNamer.Found;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.StackFrame;
import dev.footfall.internal.unwind.Step;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Steps over the frames of V8's builtins and generated code, and has them named. */
final class V8Stepper implements FrameStepper {
  private final V8Watcher watcher;
  private final NamedFrames frames;
  private final LongArrayList places = new LongArrayList();
  private final LongConsumer addPlace = places::add;
  private @Nullable NodeProcess process;
  private boolean ownsCaller;

  // What a handler with no frame has in its registers, for the step to its function
  private long handlersBytecode;
  private long handlersOffset;

  V8Stepper(V8Watcher watcher, NamedFrames frames) {
    this.watcher = watcher;
    this.frames = frames;
  }

  @Override
  public boolean claims(@Nullable CodeObject code, long offset) {
    return code instanceof MappedFile file
        ? watcher.mayBeBuiltin(file.path(), offset)
        : code != null;
  }

  @Override
  public void begin(Sample sample) {
    process = watcher.processOf(sample.pid());
    handlersBytecode = UNKNOWN;
    if (process != null) {
      process.slots.round = watcher.round();
      process.slots.time = sample.time();
    }
  }

  @Override
  public boolean ownsCaller() {
    return ownsCaller;
  }

  @Override
  public Step step(StackFrame frame) {
    NodeProcess node = process;
    long pc = frame.pc();
    if (node == null || (node.ranges.isText(pc) && !node.ranges.isBuiltin(pc))) {
      return Step.DECLINED;
    }
    boolean isCopy = node.ranges.isCopiedBuiltin(pc);
    boolean isBuiltin = isCopy || node.ranges.isBuiltin(pc);
    node.slots.moveTo(frame, frame.sp(), frame.fp());
    FrameShape shape = frame.isInterrupted() ? node.shapeAt(pc, isBuiltin) : FrameShape.FRAMED;
    long bareCaller = shape == null ? UNKNOWN : callerOfBare(node, frame, shape);
    if (bareCaller != UNKNOWN) {
      node.slots.moveToNoFrame(frame.register(node.architecture.closureRegister()));
    }

    places.elementsCount = 0;
    Found found = isBuiltin ? nameBuiltin(node, frame) : nameGenerated(node, frame);
    if (shape == null && found == Found.STUB) {
      found = Found.LOST; // It may have no frame, and then the next step skips its caller.
    }
    show(node, frame, found, isBuiltin && !isCopy);

    Step step = Step.RETURNED;
    handlersBytecode = UNKNOWN;
    if (shape == null || bareCaller == UNKNOWN) {
      step = frame.followFramePointer();
    } else {
      handlersBytecode = frame.register(node.layout.bytecodeRegister);
      handlersOffset = frame.register(node.layout.bytecodeOffsetRegister);
      long sp = frame.sp();
      boolean isSaved = shape.savedFpSlot() != FrameShape.NONE;
      long fp = isSaved ? frame.load(sp + shape.savedFpSlot()) : frame.fp();
      frame.returnTo(bareCaller, sp + shape.callerSp(), fp);
    }
    ownsCaller = node.ranges.isBuiltin(frame.pc());
    return step;
  }

  /**
   * {@code UNKNOWN} if the code has a frame, as it also has if no return address is in its place.
   */
  private static long callerOfBare(NodeProcess node, StackFrame frame, FrameShape shape) {
    if (shape.isFramed()) {
      return UNKNOWN;
    }
    long caller =
        shape.returnRegister() != FrameShape.NONE
            ? frame.register(shape.returnRegister())
            : frame.load(frame.sp() + shape.returnSlot());
    return node.ranges.isExecutable(caller) ? caller : UNKNOWN;
  }

  private Found nameBuiltin(NodeProcess node, StackFrame frame) {
    boolean isOfHandler =
        handlersBytecode != UNKNOWN && handlersBytecode == node.slots.at(node.layout.bytecodeSlot);
    long offset = isOfHandler ? handlersOffset : UNKNOWN;
    return node.namer.inBuiltin(frame.pc(), frame.isInterrupted(), offset, node.slots, addPlace);
  }

  private Found nameGenerated(NodeProcess node, StackFrame frame) {
    return node.hasDump
        ? Found.NAMED
        : node.namer.inGenerated(frame.pc(), frame.isInterrupted(), node.slots, addPlace);
  }

  /** A frame that is given no place keeps its address, which a symbol or a dump names. */
  private void show(NodeProcess node, StackFrame frame, Found found, boolean hasSymbol) {
    if (found == Found.LOST) {
      places.add(frames.unnamed(FrameNamer.WHY_UNNAMED));
      watcher.lost(frame.time());
    } else if (found == Found.WEB_ASSEMBLY && !node.hasPerfMap()) {
      places.add(frames.addressOf(V8Names.WEB_ASSEMBLY, null, 0, FrameKind.COMPILED));
    } else if (found == Found.STUB && !hasSymbol) {
      places.add(frames.addressOf(V8Names.STUB, null, 0, FrameKind.COMPILED));
    }
    if (places.isEmpty()) {
      return;
    }
    // A builtin that is at work in a function's frame stays, as that function's callee.
    if (hasSymbol && frame.isInterrupted()) {
      frame.addCallee(frame.pc());
    }
    for (int i = 0; i < places.size() - 1; i++) {
      frame.addCallee(places.get(i));
    }
    frame.showAs(places.get(places.size() - 1));
  }
}

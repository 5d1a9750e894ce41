package dev.footfall.internal.runtime.v8;

import static dev.footfall.internal.dwarf.cfi.Expression.Machine.UNKNOWN;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.util.function.LongConsumer;

/** Tells which functions the frames of one process's V8 run. It needs only its memory. */
final class FrameNamer {
  static final String WHY_UNNAMED =
      "V8 had moved or freed these functions, or had ended, before they could be read";

  private static final int LONGEST_BYTECODE = 1 << 28;

  /** What a frame has turned out to be. */
  enum Found {
    /** Its functions have been given. */
    NAMED,
    /** V8's own code, which runs no function of the program in this frame. */
    STUB,
    WEB_ASSEMBLY,
    /** A function that cannot be vouched for. */
    LOST
  }

  final CodeFinder code;

  private final V8Layout layout;
  private final Architecture architecture;
  private final NamedFrames frames;
  private final FunctionReader functions;
  private final BytecodeFinder bytecodes;

  /** The return addresses at which a frame has proved to be the interpreter's. They are few. */
  private final LongHashSet interpreterCalls = new LongHashSet();

  FrameNamer(
      V8Layout layout,
      byte[] bytecodeSizes,
      RemoteMemory memory,
      Architecture architecture,
      NamedFrames frames) {
    this.architecture = architecture;
    this.layout = layout;
    this.frames = frames;
    Heap heap = new Heap(layout, memory);
    functions = new FunctionReader(heap);
    bytecodes = new BytecodeFinder(heap, functions);
    code =
        new CodeFinder(heap, functions, bytecodes, bytecodeSizes, architecture.decoder(), frames);
  }

  void endRound() {
    functions.endRound();
  }

  /**
   * Names a frame of a builtin, which is a function's if the builtin is the interpreter.
   *
   * @param handlersOffset the bytecode offset that a running handler has in its register, which is
   *     newer than the frame's, or {@code UNKNOWN}
   */
  Found inBuiltin(
      long pc, boolean interrupted, long handlersOffset, FrameSlots frame, LongConsumer places) {
    if (!Heap.isPointer(frame.marker())) {
      return Found.STUB;
    }
    long address = frame.at(layout.bytecodeSlot);
    long saved = frame.at(layout.bytecodeOffsetSlot);
    boolean isInterpreted = Heap.isSmallInteger(saved) && isOffset(Heap.smallInteger(saved));
    boolean isCertain = interpreterCalls.contains(pc);
    // A builtin such as Array.map has a function's frame too, with anything in those two slots.
    Bytecode bytecode =
        isCertain
            ? bytecodes.find(address, frame)
            : isInterpreted || interrupted ? bytecodes.ofClosure(address, frame) : null;
    if (bytecode == null) {
      return isCertain ? Found.LOST : Found.STUB;
    } else if (!isInterpreted) {
      places.accept(bytecode.frameAt(-1, FrameKind.COMPILED, frames));
      return Found.NAMED;
    }
    if (!interrupted && !isCertain) {
      interpreterCalls.add(pc);
    }
    long offset = handlersOffset - firstOffset();
    if (handlersOffset == UNKNOWN || offset < 0 || offset >= bytecode.length) {
      offset = (long) Heap.smallInteger(saved) - firstOffset();
    }
    places.accept(bytecode.frameAt((int) offset, FrameKind.INTERPRETED, frames));
    return Found.NAMED;
  }

  /** Names a frame of code that V8 has generated. */
  Found inGenerated(long pc, boolean interrupted, FrameSlots frame, LongConsumer places) {
    long marker = frame.marker();
    long instruction = interrupted ? pc : pc - 1;
    boolean isWasm = marker == layout.wasmMarker || marker == layout.wasmSegmentMarker;
    MachineCode found = isWasm ? null : code.find(instruction, frame);
    if (found instanceof CodeFinder.Stub) {
      return inBuiltin(pc, interrupted, UNKNOWN, frame, places);
    } else if (found != null) {
      if (!interrupted && !found.isVouchedFor) {
        found.isVouchedFor = architecture.followsCall(pc);
      }
      return found.name((int) (instruction - found.start), frame, places)
          ? Found.NAMED
          : Found.LOST;
    } else if (isWasm) {
      return Found.WEB_ASSEMBLY;
    } else if (Heap.isPointer(marker) || !code.isOutsideHeap(instruction)) {
      return Found.LOST;
    }
    // WebAssembly's leaves have no frame, and its wrappers have markers of their own.
    return marker == UNKNOWN ? Found.WEB_ASSEMBLY : Found.STUB;
  }

  /**
   * Offsets count from the tagged pointer, and the one before the first is the function's entry.
   */
  private int firstOffset() {
    return layout.bytecodeStart - 1;
  }

  private boolean isOffset(int saved) {
    return saved >= firstOffset() - 1 && saved < LONGEST_BYTECODE;
  }
}

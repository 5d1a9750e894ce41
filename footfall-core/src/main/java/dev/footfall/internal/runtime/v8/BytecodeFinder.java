package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds whose bytecode a frame runs. Bytecode does not lead to its function, and a frame's closure
 * may have moved since the sample. So a function is accepted only if it has that very bytecode.
 */
final class BytecodeFinder {
  private static final int MOST_KNOWN = 1 << 16;

  /** Where a feedback vector has its function, in one version or another. */
  private static final int[] SHARED_OF_FEEDBACK = {24, 32, 40};

  private final Heap heap;
  private final V8Layout layout;
  private final FunctionReader functions;
  final FunctionSearch search;
  private final LongObjectHashMap<Bytecode> known = new LongObjectHashMap<>();

  BytecodeFinder(Heap heap, FunctionReader functions) {
    this.heap = heap;
    this.layout = heap.layout;
    this.functions = functions;
    search = new FunctionSearch(heap);
  }

  /** See {@link FunctionReader#bytecodeIn}. */
  long in(long data) {
    return functions.bytecodeIn(data);
  }

  /** Of a frame that certainly runs bytecode. Null if its function cannot be vouched for. */
  @Nullable Bytecode find(long address, FrameSlots frame) {
    Bytecode before = known.get(address);
    if (before != null && (!before.checks.isDue(frame) || isUnchanged(before, address, frame))) {
      return before;
    }
    Bytecode found = findAnew(address, frame);
    if (found != null || isBytecode(address)) {
      return found;
    }
    // It has been moved or freed since the sample, and no other bytecode has come in its place.
    if (before != null && before.checks.holdUnseen(frame)) {
      return before;
    }
    long shared = heap.fieldOrZero(frame.closureNow(heap), layout.functionShared);
    return of(shared, frame.bytecodeNow(heap), frame);
  }

  private boolean isBytecode(long address) {
    try {
      return heap.typeOf(address) == layout.bytecodeType;
    } catch (StaleException gone) {
      return false;
    }
  }

  private @Nullable Bytecode findAnew(long address, FrameSlots frame) {
    Bytecode found = ofClosure(address, frame);
    if (found == null) {
      found = of(heap.fieldOrZero(frame.closureNow(heap), layout.functionShared), address, frame);
    }
    // The feedback vector is old, and so has seldom moved. Node 20 has it in baseline frames only.
    for (int slot = layout.feedbackSlot; slot <= layout.bytecodeOffsetSlot; slot += Heap.WORD) {
      for (int i = 0; found == null && i < SHARED_OF_FEEDBACK.length; i++) {
        found = of(heap.fieldOrZero(frame.at(slot), SHARED_OF_FEEDBACK[i]), address, frame);
      }
    }
    return found != null ? found : of(search.ownerOf(address, frame), address, frame);
  }

  /** Null unless the frame's closure has this bytecode, which shows that the frame runs it. */
  @Nullable Bytecode ofClosure(long address, FrameSlots frame) {
    return Heap.isPointer(address)
        ? of(heap.fieldOrZero(frame.closure(), layout.functionShared), address, frame)
        : null;
  }

  private @Nullable Bytecode of(long shared, long address, FrameSlots frame) {
    if (!Heap.isPointer(shared) || !Heap.isPointer(address)) {
      return null;
    }
    try {
      ByteBuffer header = functions.header(shared);
      if (!functions.runs(header, address)) {
        return null;
      }
      JsFunction function = functions.at(shared, header);
      Bytecode bytecode = known.get(address);
      if (bytecode == null || !bytecode.function.equals(function)) {
        bytecode = new Bytecode(shared, function, heap.lengthOf(address));
        readPositions(bytecode, address);
        if (known.size() >= MOST_KNOWN) {
          known.clear();
        }
        known.put(address, bytecode);
        search.sawFunction(shared, header.getLong(0));
      }
      bytecode.checks.passed(frame);
      return bytecode;
    } catch (FootfallException stale) {
      return null;
    }
  }

  private boolean isUnchanged(Bytecode bytecode, long address, FrameSlots frame) {
    try {
      ByteBuffer header = functions.header(bytecode.shared);
      if (!functions.runs(header, address)
          || !functions.at(bytecode.shared, header).equals(bytecode.function)) {
        return false;
      }
      if (!bytecode.hasPositions()) {
        readPositions(bytecode, address);
      }
      bytecode.checks.passed(frame);
      return true;
    } catch (FootfallException stale) {
      return false;
    }
  }

  private void readPositions(Bytecode bytecode, long address) {
    ByteBuffer header = heap.object(address, layout.bytecodeStart, layout.bytecodeType);
    bytecode.setPositions(PositionTable.read(heap, header.getLong(layout.bytecodePositions)));
  }
}

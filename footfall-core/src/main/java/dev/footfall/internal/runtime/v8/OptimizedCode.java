package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.LongConsumer;

/** Maglev's or TurboFan's code, whose data for deoptimization tell what it has inlined. */
final class OptimizedCode extends MachineCode {
  /** An inlined call is its position, the index of the callee among the literals, and padding. */
  private static final int INLINING_SIZE = 16;

  private static final int SHARED_OF_WRAPPER = 8;
  private static final int MOST_INLININGS = 1 << 16;

  private record Inlining(JsFunction callee, long calledAt) {}

  private final Heap heap;
  private final FunctionReader functions;
  private final NamedFrames frames;
  private final long shared;
  private final JsFunction function;
  private final PositionTable positions;
  private final List<Inlining> inlinings = new ArrayList<>();
  private final long[][] framesOfRow;

  OptimizedCode(
      Heap heap,
      FunctionReader functions,
      NamedFrames frames,
      InstructionDecoder decoder,
      long object,
      ByteBuffer header) {
    super(heap.layout, object, header);
    this.heap = heap;
    this.functions = functions;
    this.frames = frames;
    V8Layout layout = heap.layout;
    long data = header.getLong(layout.codeData);
    shared = unwrapped(heap.element(data, layout.sharedIndex));
    function = functions.at(shared, functions.header(shared));

    long literals = heap.element(data, layout.literalsIndex);
    Bytes calls = heap.byteArray(heap.element(data, layout.inliningsIndex));
    Heap.require(
        calls.size() % INLINING_SIZE == 0 && calls.size() / INLINING_SIZE < MOST_INLININGS);
    for (long at = 0; at < calls.size(); at += INLINING_SIZE) {
      int index = calls.i32(at + Long.BYTES);
      long callee = index < 0 ? shared : unwrapped(Heap.strong(heap.element(literals, index)));
      // A caller is listed before its callees, so every chain ends.
      Heap.require(PositionTable.inliningOf(calls.u64(at)) < inlinings.size());
      inlinings.add(new Inlining(functions.at(callee, functions.header(callee)), calls.u64(at)));
    }
    PositionTable own = PositionTable.read(heap, header.getLong(layout.codePositions));
    positions = own.size() > 0 ? own : between(DeoptPoints.of(heap, this, decoder));
    framesOfRow = new long[positions.size() + 1][];
  }

  /** Code between two points is given to the later, in the innermost function that has both. */
  private PositionTable between(SortedMap<Integer, Long> points) {
    PositionTable table = new PositionTable();
    long before = PositionTable.NOWHERE;
    int from = 0;
    for (Map.Entry<Integer, Long> point : points.entrySet()) {
      long position = point.getValue();
      while (isInlined(position) && !isWithin(before, PositionTable.inliningOf(position))) {
        position = callerOf(position);
      }
      table.add(from, position);
      before = point.getValue();
      table.add(point.getKey(), before);
      from = point.getKey() + 1;
    }
    table.add(from, PositionTable.NOWHERE);
    return table;
  }

  private boolean isWithin(long position, int inlining) {
    long at = position;
    while (isInlined(at) && PositionTable.inliningOf(at) != inlining) {
      at = callerOf(at);
    }
    return isInlined(at);
  }

  private boolean isInlined(long position) {
    int inlining = PositionTable.inliningOf(position);
    return inlining >= 0 && inlining < inlinings.size();
  }

  private long callerOf(long position) {
    return inlinings.get(PositionTable.inliningOf(position)).calledAt;
  }

  private long unwrapped(long object) {
    boolean isPlain = heap.typeOf(object) == heap.layout.sharedType;
    return isPlain ? object : heap.field(object, SHARED_OF_WRAPPER);
  }

  @Override
  boolean hasSameSource() {
    return functions.at(shared, functions.header(shared)).equals(function);
  }

  @Override
  boolean name(int offset, FrameSlots frame, LongConsumer places) {
    isVouchedFor = isVouchedFor || isRunBy(frame.closure()) || isRunBy(frame.closureNow(heap));
    if (!isVouchedFor) {
      return false;
    }
    int row = positions.rowAt(offset);
    if (framesOfRow[row] == null) {
      framesOfRow[row] = framesAt(positions.positionOf(row));
    }
    for (long place : framesOfRow[row]) {
      places.accept(place);
    }
    return true;
  }

  private boolean isRunBy(long closure) {
    return heap.fieldOrZero(closure, heap.layout.functionShared) == shared;
  }

  private long[] framesAt(long innermost) {
    LongArrayList found = new LongArrayList();
    long position = innermost;
    for (; isInlined(position); position = callerOf(position)) {
      JsFunction callee = inlinings.get(PositionTable.inliningOf(position)).callee;
      found.add(callee.frameAt(position, FrameKind.INLINED, frames));
    }
    found.add(function.frameAt(position, FrameKind.COMPILED, frames));
    return found.toArray();
  }
}

package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the code at an address. Instructions follow a header of two words, a map and the object
 * that describes them. That object points back, which tells a header from instructions.
 */
final class CodeFinder {
  private static final int PAGE = 4096;
  private static final int LARGEST_CODE = 4 << 20;
  private static final int LARGEST_CLAIMED_SIZE = 64 << 20;
  private static final int HEADER_ALIGNMENT = 16;
  private static final int MOST_KNOWN = 1 << 15;
  private static final byte[] UNUSED = new byte[PAGE];

  private final Heap heap;
  private final V8Layout layout;
  private final FunctionReader functions;
  private final BytecodeFinder bytecodes;
  private final byte[] bytecodeSizes;
  private final InstructionDecoder decoder;
  private final NamedFrames frames;
  private final TreeMap<Long, MachineCode> known = new TreeMap<>();
  private final LongHashSet pagesOutsideHeap = new LongHashSet();
  private final byte[] page = new byte[PAGE];

  CodeFinder(
      Heap heap,
      FunctionReader functions,
      BytecodeFinder bytecodes,
      byte[] bytecodeSizes,
      InstructionDecoder decoder,
      NamedFrames frames) {
    this.decoder = decoder;
    this.heap = heap;
    this.layout = heap.layout;
    this.functions = functions;
    this.bytecodes = bytecodes;
    this.bytecodeSizes = bytecodeSizes;
    this.frames = frames;
  }

  /** Whether a search has found no header at all before an address, as in WebAssembly's code. */
  boolean isOutsideHeap(long address) {
    return pagesOutsideHeap.contains(address / PAGE);
  }

  /** What a sample had at an address, or null. */
  @Nullable MachineCode find(long address, FrameSlots frame) {
    Map.Entry<Long, MachineCode> below = known.floorEntry(address);
    MachineCode before =
        below != null && below.getValue().contains(address) ? below.getValue() : null;
    if (before != null && (!before.checks.isDue(frame) || isUnchanged(before, frame))) {
      return before;
    } else if (!Heap.isPointer(frame.marker()) && isOutsideHeap(address)) {
      return null;
    }
    MachineCode found = findAnew(address, frame);
    // If no other code has come in its place, it was moved or freed after the sample.
    return found == null && before != null && before.checks.holdUnseen(frame) ? before : found;
  }

  private @Nullable MachineCode findAnew(long address, FrameSlots frame) {
    MachineCode code;
    try {
      code = search(address);
    } catch (FootfallException stale) {
      return null;
    }
    if (code != null) {
      if (known.size() >= MOST_KNOWN) {
        known.clear();
      }
      Map.Entry<Long, MachineCode> below = known.floorEntry(code.start);
      boolean overlaps = below != null && below.getValue().contains(code.start);
      known.subMap(overlaps ? below.getKey() : code.start, code.start + code.size).clear();
      known.put(code.start, code);
      pagesOutsideHeap.remove(address / PAGE);
      code.checks.passed(frame);
    }
    return code;
  }

  private boolean isUnchanged(MachineCode code, FrameSlots frame) {
    try {
      ByteBuffer now = header(code.object);
      ByteBuffer then = code.header;
      if (now.getLong(layout.codeStart) != code.start
          || now.getInt(layout.codeSize) != code.size
          || now.getLong(layout.codeData) != then.getLong(layout.codeData)
          || now.getLong(layout.codePositions) != then.getLong(layout.codePositions)
          // A dead object stays as it was until its place is needed.
          || heap.field(now.getLong(layout.codeStream), Heap.WORD) != code.object
          || !code.hasSameSource()) {
        return false;
      }
      code.checks.passed(frame);
      return true;
    } catch (FootfallException stale) {
      return false;
    }
  }

  private @Nullable MachineCode search(long address) {
    ByteBuffer words = Heap.fieldsOf(page);
    for (long end = (address & -HEADER_ALIGNMENT) + HEADER_ALIGNMENT;
        end > address - LARGEST_CODE; ) {
      long start = (end - 1) & -PAGE;
      int size = (int) (end - start);
      if (heap.read(start, page, size) < size || (size == PAGE && Arrays.equals(page, UNUSED))) {
        break;
      }
      for (int at = size - HEADER_ALIGNMENT; at >= 0; at -= HEADER_ALIGNMENT) {
        long object = words.getLong(at + Heap.WORD);
        ByteBuffer header =
            Heap.isPointer(object) && Heap.isPointer(words.getLong(at))
                ? headerIfOf(object, start + at)
                : null;
        if (header != null) {
          long offset = address - header.getLong(layout.codeStart);
          return offset >= 0 && offset < header.getInt(layout.codeSize)
              ? read(object, header)
              : null;
        }
      }
      end = start;
    }
    Heap.require(heap.isThere(Heap.tagged(address & -Heap.WORD)));
    if (pagesOutsideHeap.size() >= MOST_KNOWN) {
      pagesOutsideHeap.clear();
    }
    pagesOutsideHeap.add(address / PAGE);
    return null;
  }

  private @Nullable ByteBuffer headerIfOf(long object, long stream) {
    try {
      ByteBuffer header = header(object);
      return header.getLong(layout.codeStream) == Heap.tagged(stream) ? header : null;
    } catch (StaleException noCode) {
      return null;
    }
  }

  private ByteBuffer header(long object) {
    return heap.object(object, layout.codeSize + Integer.BYTES, layout.codeType);
  }

  private MachineCode read(long object, ByteBuffer header) {
    Heap.require(header.getInt(layout.codeSize) <= LARGEST_CLAIMED_SIZE);
    int kind = header.get(layout.codeFlags) & layout.kindMask;
    if (layout.isOptimized(kind)) {
      return new OptimizedCode(heap, functions, frames, decoder, object, header);
    } else if (kind == layout.baselineKind) {
      bytecodes.search.sawCode(object, header.getLong(0));
      return new BaselineCode(heap, bytecodes, bytecodeSizes, frames, object, header);
    } else if (kind == layout.regExpKind) {
      return new RegExpCode(heap, frames, object, header);
    }
    return new Stub(layout, object, header);
  }

  /** Any other code: a way into WebAssembly, or a copy of the interpreter's entry. */
  static final class Stub extends MachineCode {
    private Stub(V8Layout layout, long object, ByteBuffer header) {
      super(layout, object, header);
    }

    @Override
    boolean name(int offset, FrameSlots frame, LongConsumer places) {
      return false;
    }
  }
}

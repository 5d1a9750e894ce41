package dev.footfall.internal.runtime.v8;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Sparkplug's code, which has a piece for each bytecode and keeps the interpreter's frame. */
final class BaselineCode extends MachineCode {
  /** The first bytecodes are prefixes. The even ones double the operands, the odd quadruple. */
  private static final int PREFIXES = 4;

  private static final int WIDTHS = 3;

  private final V8Layout layout;
  private final BytecodeFinder bytecodes;
  private final NamedFrames frames;
  private final long bytecode;

  /** Where the prologue ends, and then each bytecode's piece. */
  private final int[] ends;

  /** The offset of each bytecode. Empty if their sizes are unknown. */
  private final int[] offsets;

  BaselineCode(
      Heap heap,
      BytecodeFinder bytecodes,
      byte[] sizes,
      NamedFrames frames,
      long object,
      ByteBuffer header) {
    super(heap.layout, object, header);
    this.layout = heap.layout;
    this.bytecodes = bytecodes;
    this.frames = frames;
    bytecode = bytecodes.in(header.getLong(layout.codeData));
    IntArrayList pieces = new IntArrayList();
    int end = 0;
    for (Cursor in = heap.byteArray(header.getLong(layout.codePositions)).cursor(0);
        in.hasRemaining(); ) {
      end += (int) in.uleb128();
      pieces.add(end);
    }
    ends = pieces.toArray();
    int[] found =
        offsetsIn(heap.part(bytecode, layout.bytecodeStart, heap.lengthOf(bytecode)), sizes);
    offsets = found.length == ends.length - 1 ? found : new int[0];
  }

  private static int[] offsetsIn(byte[] code, byte[] sizes) {
    int count = sizes.length / WIDTHS;
    IntArrayList found = new IntArrayList();
    for (int at = 0; at < code.length; ) {
      found.add(at);
      int width = 0;
      if (Byte.toUnsignedInt(code[at]) < PREFIXES && at + 1 < code.length) {
        width = 1 + (code[at++] & 1);
      }
      int operation = Byte.toUnsignedInt(code[at]);
      if (operation >= count || sizes[width * count + operation] <= 0) {
        return new int[0];
      }
      at += sizes[width * count + operation];
    }
    return found.toArray();
  }

  @Override
  boolean name(int offset, FrameSlots frame, LongConsumer places) {
    // The frame has the last word: if its bytecode is another, this code may not be what it ran.
    long run = Heap.isPointer(frame.marker()) ? frame.at(layout.bytecodeSlot) : bytecode;
    Bytecode found = bytecodes.find(run, frame);
    if (found != null) {
      int at = run == bytecode ? bytecodeOffsetAt(offset) : -1;
      places.accept(found.frameAt(at, FrameKind.COMPILED, frames));
    }
    return found != null;
  }

  private int bytecodeOffsetAt(int offset) {
    int index = Arrays.binarySearch(ends, offset);
    index = index >= 0 ? index : -index - 2;
    // Some bytecodes need no code.
    while (index >= 0 && index + 1 < ends.length && ends[index + 1] == offset) {
      index++;
    }
    return index >= 0 && index < offsets.length ? offsets[index] : -1;
  }
}

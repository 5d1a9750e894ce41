package dev.footfall.internal.runtime.v8;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.footfall.internal.runtime.StaleException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.function.Consumer;

/** Reads V8's strings, which may be joined from others, cut from one, or lie outside the heap. */
final class HeapStrings {
  private static final int LENGTH = 12;

  /** The characters, or else the first part, the parent, the actual string or the resource. */
  private static final int FIRST = 16;

  /** The second part, the offset in the parent, or the address of external characters. */
  private static final int SECOND = 24;

  // The bits of an instance type
  private static final int FORM = 7;
  private static final int SEQUENTIAL = 0;
  private static final int JOINED = 1;
  private static final int EXTERNAL = 2;
  private static final int SLICED = 3;
  private static final int THIN = 5;
  private static final int ONE_BYTE = 8;
  private static final int ADDRESS_UNKNOWN = 16;

  private static final int LONGEST_NAME = 1024;
  private static final int MOST_PARTS = 1 << 14;
  private static final int PIECE = 64 << 10;

  private record Part(long string, int from, int to) {}

  private HeapStrings() {}

  /** Negative for anything but a string. */
  static int lengthOf(Heap heap, long word) {
    int type = heap.typeOf(word);
    boolean isString = type != Heap.NO_TYPE && type < heap.layout.firstNonString;
    return isString ? heap.object(word, FIRST).getInt(LENGTH) : -1;
  }

  /** The string in a field, cut if it is very long. Empty if the field holds something else. */
  static String nameIn(Heap heap, long holder, int offset) {
    long string = heap.field(holder, offset);
    StringBuilder name = new StringBuilder();
    read(heap, string, Math.min(lengthOf(heap, string), LONGEST_NAME), name::append);
    // A young string may have moved meanwhile, and left its place to another.
    Heap.require(heap.field(holder, offset) == string);
    return name.toString();
  }

  /** Gives a string's first characters, in order and in pieces. */
  static void read(Heap heap, long string, int length, Consumer<String> pieces) {
    ArrayDeque<Part> parts = new ArrayDeque<>();
    parts.push(new Part(string, 0, length));
    for (int count = 0; !parts.isEmpty(); count++) {
      Heap.require(count < MOST_PARTS);
      Part part = parts.pop();
      if (part.from < part.to) {
        read(heap, part, parts, pieces);
      }
    }
  }

  private static void read(Heap heap, Part part, ArrayDeque<Part> later, Consumer<String> pieces) {
    ByteBuffer header = heap.object(part.string, FIRST);
    int type = heap.typeOf(header);
    Heap.require(type < heap.layout.firstNonString && part.from >= 0);
    Heap.require(part.to <= header.getInt(LENGTH));
    switch (type & FORM) {
      case SEQUENTIAL -> copy(heap, part.string - Heap.tagged(0) + FIRST, type, part, pieces);
      case EXTERNAL -> {
        Heap.require((type & ADDRESS_UNKNOWN) == 0);
        copy(heap, heap.field(part.string, SECOND), type, part, pieces);
      }
      case THIN -> later.push(new Part(heap.field(part.string, FIRST), part.from, part.to));
      case SLICED -> {
        int offset = Heap.smallInteger(heap.field(part.string, SECOND));
        later.push(new Part(heap.field(part.string, FIRST), part.from + offset, part.to + offset));
      }
      case JOINED -> {
        long first = heap.field(part.string, FIRST);
        int split = heap.object(first, FIRST).getInt(LENGTH);
        long second = heap.field(part.string, SECOND);
        later.push(new Part(second, Math.max(0, part.from - split), part.to - split));
        later.push(new Part(first, part.from, Math.min(part.to, split)));
      }
      default -> throw new StaleException("a string of V8 has an unknown form");
    }
  }

  private static void copy(Heap heap, long start, int type, Part part, Consumer<String> pieces) {
    int width = (type & ONE_BYTE) != 0 ? 1 : 2;
    for (long at = part.from; at < part.to; at += PIECE) {
      byte[] bytes = heap.copy(start + at * width, (int) Math.min(PIECE, part.to - at) * width);
      pieces.accept(new String(bytes, width == 1 ? ISO_8859_1 : UTF_16LE));
    }
  }
}

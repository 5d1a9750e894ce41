package dev.footfall.internal.bytes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Objects;

/**
 * An immutable, named run of bytes with a byte order. A read outside it throws {@link
 * MalformedException}. Thread-safe; the memory is released when nothing refers to it.
 *
 * <p>The bytes lie off the heap, and are read through buffers over them. A segment is as quick once
 * it is fully compiled, but costs the JIT several times as much to get there, and most runs are
 * over in a second.
 */
public final class Bytes {
  /** A buffer starts at each gigabyte, and overlaps the next so that no value straddles two. */
  private static final int WINDOW_BITS = 30;

  private static final int WINDOW_MASK = (1 << WINDOW_BITS) - 1;

  private static final long EACH_BYTE = 0x0101010101010101L;

  public static final Bytes EMPTY = of("empty", new byte[0]);

  private final String name;

  private final ByteBuffer[] windows;
  private final long origin;
  private final long size;
  private final boolean bigEndian;

  private Bytes(String name, ByteBuffer[] windows, long origin, long size, boolean bigEndian) {
    this.name = name;

    this.windows = windows;
    this.origin = origin;
    this.size = size;
    this.bigEndian = bigEndian;
  }

  /**
   * Maps a regular file. This is the one way to open a path that came from an input, since it
   * cannot block: anything else is refused unopened, and the files under /proc count as empty.
   */
  public static Bytes map(Path file) {
    return InputFiles.map(file);
  }

  /** Opens an input that the user named: a file, a pipe, or {@code -} for standard input. */
  public static Bytes open(Path input) {
    return InputFiles.open(input);
  }

  /** Copies an array. */
  public static Bytes of(String name, byte[] content) {
    return of(name, Arena.ofAuto().allocateFrom(JAVA_BYTE, content));
  }

  /** Wraps an off-heap segment without copying it. */
  public static Bytes of(String name, MemorySegment offHeap) {
    long size = offHeap.byteSize();
    ByteBuffer[] windows = new ByteBuffer[(int) (size >>> WINDOW_BITS) + 1];
    for (int i = 0; i < windows.length; i++) {
      long start = (long) i << WINDOW_BITS;
      long length = Math.min(size - start, WINDOW_MASK + (long) Long.BYTES);
      windows[i] = offHeap.asSlice(start, length).asByteBuffer().order(LITTLE_ENDIAN);
    }
    return new Bytes(name, windows, 0, size, false);
  }

  /** The file or other source that error messages name. */
  public String name() {
    return name;
  }

  public long size() {
    return size;
  }

  public ByteOrder order() {
    return bigEndian ? ByteOrder.BIG_ENDIAN : LITTLE_ENDIAN;
  }

  /** The same bytes in another order. New instances are little-endian. */
  public Bytes withOrder(ByteOrder order) {
    return new Bytes(name, windows, origin, size, order.equals(ByteOrder.BIG_ENDIAN));
  }

  /** A part of these bytes. Its errors still give offsets in the whole source. */
  public Bytes slice(long offset, long length) {
    check(offset, length);
    return new Bytes(name, windows, origin + offset, length, bigEndian);
  }

  /** The same bytes under another name, and little-endian as a newly opened file is. */
  public Bytes named(String newName) {
    return new Bytes(newName, windows, origin, size, false);
  }

  public Cursor cursor(long offset) {
    return new Cursor(this, offset);
  }

  public boolean contains(long offset, long length) {
    return (offset | length) >= 0 && offset <= size - length;
  }

  public int u8(long offset) {
    check(offset, 1);
    return byteAt(offset) & 0xff;
  }

  public int u16(long offset) {
    check(offset, 2);
    short value = window(offset).getShort(index(offset));
    return (bigEndian ? Short.reverseBytes(value) : value) & 0xffff;
  }

  public int i32(long offset) {
    check(offset, 4);
    int value = window(offset).getInt(index(offset));
    return bigEndian ? Integer.reverseBytes(value) : value;
  }

  public long u32(long offset) {
    return Integer.toUnsignedLong(i32(offset));
  }

  public long u64(long offset) {
    check(offset, 8);
    long value = window(offset).getLong(index(offset));
    return bigEndian ? Long.reverseBytes(value) : value;
  }

  /** The offset of the first {@code value} in {@code [from, to)}, or -1. */
  public long indexOf(int value, long from, long to) {
    check(from, to - from);
    long offset = from;
    // Skips the words in which no byte becomes 0 when the value is taken out of each.
    for (long pattern = EACH_BYTE * (value & 0xff);
        offset <= to - Long.BYTES;
        offset += Long.BYTES) {
      long word = window(offset).getLong(index(offset)) ^ pattern;
      if (((word - EACH_BYTE) & ~word & (EACH_BYTE << (Byte.SIZE - 1))) != 0) {
        break;
      }
    }
    for (; offset < to; offset++) {
      if (byteAt(offset) == (byte) value) {
        return offset;
      }
    }
    return -1;
  }

  /** Whether the {@code length} bytes at two offsets are equal. */
  public boolean isSameAt(long first, long second, long length) {
    long done = 0;
    while (done <= length - Long.BYTES && u64(first + done) == u64(second + done)) {
      done += Long.BYTES;
    }
    while (done < length && u8(first + done) == u8(second + done)) {
      done++;
    }
    return done == length;
  }

  /** A NUL-terminated UTF-8 string. */
  public String cString(long offset) {
    return string(offset, cStringLength(offset));
  }

  /** A UTF-8 string that ends at a NUL or after {@code fieldSize} bytes. */
  public String paddedString(long offset, long fieldSize) {
    long end = indexOf(0, offset, offset + fieldSize);
    return string(offset, end < 0 ? fieldSize : end - offset);
  }

  public String string(long offset, long length) {
    return new String(toArray(offset, length), UTF_8);
  }

  long cStringLength(long offset) {
    check(offset, 1);
    long end = indexOf(0, offset, size);
    if (end < 0) {
      throw malformed(offset, "a string has no end");
    }
    return end - offset;
  }

  public byte[] toArray(long offset, long length) {
    check(offset, length);
    if (length > Integer.MAX_VALUE - 8) {
      throw malformed(offset, "a field of " + length + " bytes is too large");
    }
    byte[] copy = new byte[(int) length];
    copy(offset, copy, 0, copy.length);
    return copy;
  }

  public void copy(long offset, byte[] target, int at, int length) {
    check(offset, length);
    for (int done = 0; done < length; ) {
      int index = index(offset + done);
      int count = Math.min(length - done, WINDOW_MASK + 1 - index);
      window(offset + done).get(index, target, at + done, count);
      done += count;
    }
  }

  /** Copies as many of {@code length} bytes as there are, and returns how many. */
  public int copyUpTo(long offset, byte[] target, int at, int length) {
    if (!contains(offset, 1)) {
      return 0;
    }
    int count = (int) Math.min(length, size - offset);
    copy(offset, target, at, count);
    return count;
  }

  /** Reads {@code count} 64-bit words at once, which is cheaper than one at a time. */
  public void copy(long offset, long[] target, int at, int count) {
    check(offset, 8L * count);
    for (int done = 0; done < count; ) {
      long start = offset + 8L * done;
      int words = Math.min(count - done, (WINDOW_MASK - index(start)) / 8 + 1);
      wordsFrom(start).get(target, at + done, words);
      done += words;
    }
  }

  /** A view of the 64-bit words from an offset on. It may end early, but only at a gigabyte. */
  public LongBuffer wordsFrom(long offset) {
    check(offset, 0);
    ByteBuffer window = window(offset);
    int length = (int) Math.min(size - offset, window.capacity() - index(offset));
    return window.slice(index(offset), length).order(order()).asLongBuffer();
  }

  /**
   * Takes a mapped file's pages out of this process's memory. They stay in the system's cache, and
   * come back when they are next read.
   */
  public void unload() {
    for (long done = 0, length; done < size; done += length) {
      length = Math.min(size - done, WINDOW_MASK + 1L - index(done));
      MemorySegment part = MemorySegment.ofBuffer(window(done)).asSlice(index(done), length);
      if (part.isMapped()) {
        part.unload();
      }
    }
  }

  /** The bytes as a stream, for decompressors and text readers. */
  public InputStream stream() {
    return new InputStream() {
      private long position;

      @Override
      public int read() {
        return position < size ? u8(position++) : -1;
      }

      @Override
      public int read(byte[] target, int at, int length) {
        Objects.checkFromIndexSize(at, length, target.length);
        if (position == size && length > 0) {
          return -1;
        }
        int count = (int) Math.min(length, size - position);
        copy(position, target, at, count);
        position += count;
        return count;
      }
    };
  }

  /** An error, to be thrown, that names this source and the place in it. */
  public MalformedException malformed(long offset, String problem) {
    return new MalformedException(name, origin + offset, problem);
  }

  private byte byteAt(long offset) {
    return window(offset).get(index(offset));
  }

  private ByteBuffer window(long offset) {
    return windows[(int) ((origin + offset) >>> WINDOW_BITS)];
  }

  private int index(long offset) {
    return (int) (origin + offset) & WINDOW_MASK;
  }

  void check(long offset, long length) {
    if (!contains(offset, length)) {
      throw outOfBounds(offset, length);
    }
  }

  private MalformedException outOfBounds(long offset, long length) {
    return malformed(
        offset, "the data ends before the " + Long.toUnsignedString(length) + " bytes needed here");
  }
}

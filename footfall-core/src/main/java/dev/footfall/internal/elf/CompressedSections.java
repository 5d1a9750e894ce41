package dev.footfall.internal.elf;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Expands sections that are compressed with zlib or zstd. */
final class CompressedSections {
  static final String LEGACY_PREFIX = ".zdebug";

  private static final int ZLIB = 1;
  private static final int ZSTD = 2;
  private static final String LEGACY_MAGIC = "ZLIB";
  private static final int BUFFER_SIZE = 1 << 16;

  /** Larger sections go to a temporary file, since the heap limit caps memory off the heap too. */
  private static final long MEMORY_LIMIT = 64 << 20;

  /** A size that claims more than this may be damage, and so must not size a buffer. */
  private static final long USUAL_RATIO = 100;

  /** From this size on, linking to libdeflate costs less than it saves. */
  private static final long WORTH_LIBDEFLATE = 16 << 20;

  /** libdeflate needs the whole section in memory, and may have one in this many bytes of it. */
  private static final int HEAP_LIMIT_SHARE = 8;

  private CompressedSections() {}

  static boolean isCompressed(Section section) {
    return (section.flags() & Section.COMPRESSED) != 0 || section.name().startsWith(LEGACY_PREFIX);
  }

  static Bytes expand(Section section, Bytes stored, int wordSize) {
    Cursor in = stored.cursor(0);
    int method = ZLIB;
    long size;
    if ((section.flags() & Section.COMPRESSED) != 0) {
      method = in.i32();
      in.seek(wordSize);
      size = in.unsigned(wordSize);
      in.skip(wordSize); // alignment
    } else if (stored.string(0, LEGACY_MAGIC.length()).equals(LEGACY_MAGIC)) {
      size = stored.withOrder(ByteOrder.BIG_ENDIAN).u64(LEGACY_MAGIC.length());
      in.seek(LEGACY_MAGIC.length() + Long.BYTES);
    } else {
      return stored;
    }
    if (method != ZLIB && method != ZSTD) {
      throw stored.malformed(0, section.name() + " has the unknown compression method " + method);
    }
    String name = stored.name() + "(" + section.name() + ")";
    Bytes packed = in.slice(in.remaining());
    boolean isPlausible = size >= 0 && size <= stored.size() * USUAL_RATIO;
    try {
      MemorySegment whole = method == ZLIB && isPlausible ? expandAtOnce(packed, size) : null;
      Bytes content =
          whole != null
              ? Bytes.of(name, whole)
              : expandAsStream(name, packed.stream(), method, isPlausible ? size : -1);
      if (content.size() != size) {
        throw new IOException("its size is not the one in its header");
      }
      return content.withOrder(stored.order());
    } catch (IOException e) {
      throw stored.malformed(0, section.name() + " cannot be expanded: " + e.getMessage());
    }
  }

  /** The size is negative if it cannot be trusted. */
  private static Bytes expandAsStream(String name, InputStream packed, int method, long size)
      throws IOException {
    try (Inflater inflater = new Inflater();
        InputStream plain =
            method == ZLIB
                ? new InflaterInputStream(packed, inflater, BUFFER_SIZE)
                : Zstd.open(packed)) {
      return size >= 0 && size <= MEMORY_LIMIT
          ? Bytes.of(name, read(plain, size, Arena.ofAuto()))
          : Spool.drain(name, plain);
    }
  }

  /** Null if libdeflate would not pay, is missing, or finds damage, which the JDK can describe. */
  private static @Nullable MemorySegment expandAtOnce(Bytes packed, long size) throws IOException {
    if (size < WORTH_LIBDEFLATE
        || size > Runtime.getRuntime().maxMemory() / HEAP_LIMIT_SHARE
        || Libdeflate.INSTANCE == null) {
      return null;
    }
    try (Arena briefly = Arena.ofConfined()) {
      MemorySegment source = read(packed.stream(), packed.size(), briefly);
      MemorySegment target = Arena.ofAuto().allocate(size);
      return Libdeflate.INSTANCE.expand(source, target) ? target : null;
    }
  }

  private static MemorySegment read(InputStream in, long size, Arena arena) throws IOException {
    MemorySegment target = arena.allocate(size);
    byte[] buffer = new byte[BUFFER_SIZE];
    for (long done = 0; done < size; ) {
      int count = in.read(buffer, 0, (int) Math.min(buffer.length, size - done));
      if (count < 0) {
        throw new IOException("the data ends early");
      }
      MemorySegment.copy(buffer, 0, target, ValueLayout.JAVA_BYTE, done, count);
      done += count;
    }
    return target;
  }

  /** A class of its own, so that the native library loads only when it is needed. */
  private static final class Zstd {
    static InputStream open(InputStream packed) throws IOException {
      return new ZstdInputStreamNoFinalizer(packed);
    }
  }
}

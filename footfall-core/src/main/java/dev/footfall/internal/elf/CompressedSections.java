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
    InputStream packed = in.slice(in.remaining()).stream();
    try (Inflater inflater = new Inflater();
        InputStream plain =
            method == ZLIB
                ? new InflaterInputStream(packed, inflater, BUFFER_SIZE)
                : Zstd.open(packed)) {
      boolean fitsInMemory =
          size >= 0 && size <= Math.min(MEMORY_LIMIT, stored.size() * USUAL_RATIO);
      Bytes content = fitsInMemory ? Bytes.of(name, read(plain, size)) : Spool.drain(name, plain);
      if (content.size() != size) {
        throw new IOException("its size is not the one in its header");
      }
      return content.withOrder(stored.order());
    } catch (IOException e) {
      throw stored.malformed(0, section.name() + " cannot be expanded: " + e.getMessage());
    }
  }

  private static MemorySegment read(InputStream in, long size) throws IOException {
    MemorySegment target = Arena.ofAuto().allocate(size);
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

package dev.footfall.internal.elf;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.bytes.Zstandard;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Expands the zlib, zstd and xz sections of one file, each once. Thread-safe. */
final class CompressedSections {
  private static final String LEGACY_MAGIC = "ZLIB";
  private static final int ZLIB = 1;
  private static final int ZSTD = 2;
  private static final int BUFFER_SIZE = 1 << 16;

  /** All sections together may expand to this many times the file. Real ones stay under 10. */
  private static final int MAX_RATIO = 100;

  /** What the smallest file may expand to. */
  private static final int SMALL = 8 << 20;

  /** Enough for {@code xz -9}. */
  private static final int XZ_MEMORY_LIMIT_KIB = 66 << 10;

  /** The heap limit caps memory off the heap too, so the rest goes to temporary files. */
  private static final int HEAP_LIMIT_SHARE = 4;

  /** From this size on, linking to libdeflate costs less than it saves. */
  private static final long WORTH_LIBDEFLATE = 16 << 20;

  /** More than deflate can add to data that does not compress, as a share of the data. */
  private static final int DEFLATE_OVERHEAD_SHARE = 256;

  private record Outcome(@Nullable Bytes content, @Nullable FootfallException failure) {}

  private final int wordSize;
  private final long maxSize;
  private final AtomicLong totalSize = new AtomicLong();
  private final Map<Integer, Outcome> outcomes = new ConcurrentHashMap<>();

  CompressedSections(long fileSize, int wordSize) {
    this.wordSize = wordSize;
    maxSize = SMALL + fileSize * MAX_RATIO;
  }

  Bytes content(Section section, Bytes stored) {
    Outcome outcome = outcomes.computeIfAbsent(section.index(), _ -> attempt(section, stored));
    if (outcome.failure != null) {
      throw outcome.failure;
    }
    return Objects.requireNonNull(outcome.content);
  }

  /** For a section that is an xz file, which does not tell its size beforehand. */
  Bytes expandXz(Section section, Bytes stored) {
    String name = nameOf(section, stored);
    try (InputStream plain = Xz.open(stored.stream())) {
      byte[] start = plain.readNBytes(SMALL);
      InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start), plain);
      Bytes content =
          start.length < SMALL ? Bytes.of(name, start) : Spool.drain(name, whole, maxSize);
      if (content.size() > maxSize) {
        throw tooLarge();
      }
      return content;
    } catch (IOException e) {
      throw failure(section, stored, e);
    }
  }

  private Outcome attempt(Section section, Bytes stored) {
    try {
      return new Outcome(expand(section, stored), null);
    } catch (IOException e) {
      return new Outcome(null, failure(section, stored, e));
    } catch (FootfallException e) {
      return new Outcome(null, e);
    }
  }

  private Bytes expand(Section section, Bytes stored) throws IOException {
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
      throw new IOException("the compression method " + method + " is unknown");
    }
    if (size < 0 || size > maxSize || totalSize.addAndGet(size) > maxSize) {
      throw tooLarge();
    }
    Bytes content = expand(nameOf(section, stored), in.slice(in.remaining()), method, size);
    if (content.size() != size) {
      throw new IOException("its size is not the one in its header");
    }
    return content.withOrder(stored.order());
  }

  private Bytes expand(String name, Bytes packed, int method, long size) throws IOException {
    boolean fitsMemory = totalSize.get() <= Runtime.getRuntime().maxMemory() / HEAP_LIMIT_SHARE;
    MemorySegment target = fitsMemory ? Arena.ofAuto().allocate(size + margin(size)) : null;
    if (target != null && method == ZLIB && inflateInPlace(packed, target, size)) {
      return Bytes.of(name, target.asSlice(0, size));
    }
    try (Inflater inflater = new Inflater();
        InputStream plain =
            method == ZLIB
                ? new InflaterInputStream(packed.stream(), inflater, BUFFER_SIZE)
                : Zstd.open(packed.stream())) {
      return target == null
          ? Spool.drain(name, plain, size)
          : Bytes.of(name, fill(target.asSlice(0, size), plain));
    }
  }

  private static long margin(long size) {
    return size < WORTH_LIBDEFLATE ? 0 : size / DEFLATE_OVERHEAD_SHARE;
  }

  /**
   * Native code must not read the mapped file, or it would crash if that shrank. So the packed data
   * goes to the end of the target, where the output does not overtake it, and needs no memory of
   * its own. False if libdeflate would not pay, is missing, or finds damage, which the JDK can
   * describe.
   */
  private static boolean inflateInPlace(Bytes packed, MemorySegment target, long size)
      throws IOException {
    if (size < WORTH_LIBDEFLATE || packed.size() > size || Libdeflate.INSTANCE == null) {
      return false;
    }
    MemorySegment source = fill(target.asSlice(target.byteSize() - packed.size()), packed.stream());
    return Libdeflate.INSTANCE.expand(source, target.asSlice(0, size));
  }

  private static MemorySegment fill(MemorySegment target, InputStream in) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    for (long done = 0; done < target.byteSize(); ) {
      int count = in.read(buffer, 0, (int) Math.min(buffer.length, target.byteSize() - done));
      if (count < 0) {
        throw new IOException("the data ends early");
      }
      // MemorySegment.copy takes 10 ms to start.
      target.asSlice(done, count).asByteBuffer().put(buffer, 0, count);
      done += count;
    }
    return target;
  }

  private static String nameOf(Section section, Bytes stored) {
    return stored.name() + "(" + section.name() + ")";
  }

  private static IOException tooLarge() {
    return new IOException("the file would grow to over " + MAX_RATIO + " times its size");
  }

  private static FootfallException failure(Section section, Bytes stored, IOException cause) {
    String reason = cause.getMessage() == null ? "the data ends early" : cause.getMessage();
    return stored.malformed(0, section.name() + " cannot be expanded: " + reason);
  }

  // Classes of their own, so that each library loads only when it is needed.

  private static final class Zstd {
    static InputStream open(InputStream packed) throws IOException {
      Zstandard.load();
      return new ZstdInputStreamNoFinalizer(packed);
    }
  }

  private static final class Xz {
    static InputStream open(InputStream packed) throws IOException {
      return new XZInputStream(packed, XZ_MEMORY_LIMIT_KIB);
    }
  }
}

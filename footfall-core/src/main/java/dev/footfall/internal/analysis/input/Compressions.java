package dev.footfall.internal.analysis.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.bytes.Zstandard;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** Undoes gzip, zstd and xz, through a temporary file. */
final class Compressions {
  /** A pprof profile is gzipped already, and may be compressed again for storage. */
  private static final int MOST_LAYERS = 3;

  private static final int BUFFER_SIZE = 1 << 16;
  private static final int LEAST_BUFFER_SIZE = 512;

  /** It sizes the buffers for a small file, of which a merge opens thousands. */
  private static final int USUAL_EXPANSION = 4;

  /** Twice what {@code xz -9} needs. */
  private static final int XZ_MEMORY_KIB = 1 << 17;

  /** As for {@code perf record -z}. All layers count together. */
  private static final int MOST_EXPANSION = 10_000;

  /** What any input may grow to, since a text that only repeats itself shrinks without bound. */
  private static final long ALWAYS_ALLOWED = 64 << 20;

  private Compressions() {}

  /** Of damaged data, this gives as much as is whole. */
  static Bytes undo(Bytes stored, Diagnostics diagnostics) {
    return undo(stored, Long.MAX_VALUE, diagnostics);
  }

  /** Stops once about {@code enough} bytes have been expanded. */
  static Bytes undo(Bytes stored, long enough, Diagnostics diagnostics) {
    long most = ALWAYS_ALLOWED + MOST_EXPANSION * stored.size();
    Bytes content = stored;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      String method = methodOf(content);
      if (method == null) {
        break;
      }
      content = expand(content, method, Math.min(enough, most + 1), diagnostics);
      if (content.size() > most) {
        throw new FootfallException(
            (stored.name() + ": expands more than " + Text.grouped(MOST_EXPANSION) + " times")
                + "; if that is meant, expand it first");
      }
    }
    return content;
  }

  private static @Nullable String methodOf(Bytes content) {
    int magic = content.size() < Integer.BYTES ? 0 : content.i32(0);
    if ((magic & 0xffffff) == 0x088b1f) {
      return "gzip";
    }
    boolean isSkippableFrame = (magic & ~0xf) == 0x184d2a50; // pzstd starts with one
    return magic == 0xfd2fb528 || isSkippableFrame ? "zstd" : magic == 0x587a37fd ? "xz" : null;
  }

  private static Bytes expand(Bytes content, String method, long enough, Diagnostics diagnostics) {
    try (Spool spool = new Spool(content.name())) {
      long size = 0;
      byte[] buffer =
          new byte[Math.clamp(Math.min(enough, USUAL_EXPANSION * content.size()), 1, BUFFER_SIZE)];
      try (InputStream in =
          decoder(
              method,
              content.stream(),
              Math.max(LEAST_BUFFER_SIZE, buffer.length / USUAL_EXPANSION))) {
        for (int count = in.read(buffer); count >= 0 && size < enough; count = in.read(buffer)) {
          size += count;
          spool.write(ByteBuffer.wrap(buffer, 0, count));
        }
      } catch (MemoryLimitException e) {
        throw new FootfallException(
            content.name() + ": was compressed with too large a dictionary; pipe it in from xzcat");
      } catch (IOException e) {
        String problem = content.name() + ": the " + method + " data is damaged or cut short";
        if (size == 0) {
          throw new FootfallException(problem + ", and nothing can be expanded");
        }
        diagnostics.damage(problem + " after " + size + " expanded bytes; the rest is lost");
      }
      return spool.toBytes();
    }
  }

  private static InputStream decoder(String method, InputStream stored, int bufferSize)
      throws IOException {
    return switch (method) {
      case "gzip" -> new GZIPInputStream(stored, bufferSize);
      case "zstd" -> {
        Zstandard.load();
        yield new ZstdInputStreamNoFinalizer(stored);
      }
      // Without a cache, each block of a few bytes would cost a new dictionary.
      default -> new XZInputStream(stored, XZ_MEMORY_KIB, new BasicArrayCache());
    };
  }
}

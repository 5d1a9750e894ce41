package dev.footfall.internal.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.bytes.Zstandard;
import dev.footfall.internal.diagnostics.Text;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Joins the COMPRESSED records of one file. They carry a single zstd frame that never ends, and a
 * record inside it may straddle two of them.
 */
final class Decompressor implements AutoCloseable {
  private static final int MAX_RECORD_SIZE = 1 << 16;

  /**
   * Copies of a stack that never changes, the most that real records repeat, reach a third of it.
   */
  private static final int MAX_RATIO = 10_000;

  /** More goes to a temporary file. A small recording can be read where none can be made. */
  private static final int MOST_IN_MEMORY = 16 << 20;

  private final ZstdDecompressCtx zstd;
  private final ByteBuffer input = ByteBuffer.allocateDirect(MAX_RECORD_SIZE);
  private final ByteBuffer output = ByteBuffer.allocateDirect(1 << 20);
  private final String name;
  private ByteSink inMemory = new ByteSink();
  private @Nullable Spool spool;
  private boolean failed;
  private long compressedSize;
  private long expandedSize;

  Decompressor(String name) {
    Zstandard.load();
    zstd = new ZstdDecompressCtx();
    this.name = name + " (decompressed)";
  }

  void add(PerfRecord record) {
    if (failed) {
      return;
    }
    Bytes body = record.body();
    // The second kind is padded, and so gives its length first.
    Bytes data = record.type() == RecordType.COMPRESSED2 ? body.slice(8, body.u64(0)) : body;
    compressedSize += data.size();
    input.clear().put(data.toArray(0, data.size())).flip();
    try {
      boolean full;
      do {
        zstd.decompressDirectByteBufferStream(output, input);
        full = !output.hasRemaining();
        if (full) {
          requireWithinBound(record);
          flush();
        }
      } while (full || input.hasRemaining());
    } catch (ZstdException e) {
      failed = true;
      throw record.malformed(
          "the compressed data is damaged from here on (" + e.getMessage() + ")");
    }
  }

  long compressedSize() {
    return compressedSize;
  }

  Bytes finish() {
    flush();
    return spool == null ? Bytes.of(name, inMemory.toArray()) : spool.toBytes();
  }

  @Override
  public void close() {
    zstd.close();
    if (spool != null) {
      spool.close();
    }
  }

  private void requireWithinBound(PerfRecord record) {
    expandedSize += output.position();
    if (expandedSize / MAX_RATIO > compressedSize) {
      String problem =
          "the compressed data expands more than " + Text.grouped(MAX_RATIO) + " times";
      throw new FootfallException(String.valueOf(record.malformed(problem).getMessage()));
    }
  }

  private void flush() {
    output.flip();
    if (spool == null && inMemory.size() < MOST_IN_MEMORY) {
      byte[] part = new byte[output.remaining()];
      output.get(part);
      inMemory.bytes(part);
    } else {
      if (spool == null) {
        spool = new Spool(name);
        spool.write(ByteBuffer.wrap(inMemory.toArray()));
        inMemory = new ByteSink();
      }
      spool.write(output);
    }
    output.clear();
  }
}

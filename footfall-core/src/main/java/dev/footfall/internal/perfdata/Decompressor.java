package dev.footfall.internal.perfdata;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import java.nio.ByteBuffer;

/**
 * Joins the COMPRESSED records of one file. They carry a single zstd frame that never ends, and a
 * record inside it may straddle two of them.
 */
final class Decompressor implements AutoCloseable {
  private static final int MAX_RECORD_SIZE = 1 << 16;

  private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
  private final ByteBuffer input = ByteBuffer.allocateDirect(MAX_RECORD_SIZE);
  private final ByteBuffer output = ByteBuffer.allocateDirect(1 << 20);
  private final Spool spool;
  private boolean failed;

  Decompressor(String name) {
    spool = new Spool(name + " (decompressed)");
  }

  void add(PerfRecord record) {
    if (failed) {
      return;
    }
    Bytes body = record.body();
    // The second kind is padded, and so gives its length first.
    Bytes data = record.type() == RecordType.COMPRESSED2 ? body.slice(8, body.u64(0)) : body;
    input.clear().put(data.toArray(0, data.size())).flip();
    try {
      boolean full;
      do {
        zstd.decompressDirectByteBufferStream(output, input);
        full = !output.hasRemaining();
        if (full) {
          flush();
        }
      } while (full || input.hasRemaining());
    } catch (ZstdException e) {
      failed = true;
      throw record.malformed(
          "the compressed data is damaged from here on (" + e.getMessage() + ")");
    }
  }

  Bytes finish() {
    flush();
    return spool.toBytes();
  }

  @Override
  public void close() {
    zstd.close();
    spool.close();
  }

  private void flush() {
    spool.write(output.flip());
    output.clear();
  }
}

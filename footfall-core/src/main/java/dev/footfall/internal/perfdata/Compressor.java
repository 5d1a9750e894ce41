package dev.footfall.internal.perfdata;

import com.github.luben.zstd.EndDirective;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Zstandard;
import java.nio.ByteBuffer;

/** Packs records as {@code perf record -z} does: the counterpart of {@link Decompressor}. */
final class Compressor implements AutoCloseable {
  /** zstd's largest block. perf expands each COMPRESSED record into a buffer of a declared size. */
  private static final int MOST_INPUT = 128 << 10;

  /** A stack repeats one of seconds ago. The fast levels would look back 512 KB only. */
  private static final int WINDOW_LOG = 22;

  private static final int FEATURE_VERSION = 0;
  private static final int ZSTD = 1;

  private final int level;
  private final ZstdCompressCtx zstd;
  private final ByteBuffer input = ByteBuffer.allocateDirect(MOST_INPUT);
  private final byte[] body = new byte[RecordEncoder.MAX_RECORD_SIZE - PerfRecord.HEADER_SIZE];
  private final ByteBuffer output = ByteBuffer.allocateDirect(body.length);
  private long plainSize;
  private long packedSize;

  Compressor(int level) {
    Zstandard.load();
    this.level = level;
    zstd = new ZstdCompressCtx().setLevel(level).setWindowLog(WINDOW_LOG);
  }

  /** Appends COMPRESSED records from which all of {@code records} can be read. */
  void pack(byte[] records, ByteSink out) {
    Bytes framed = Bytes.of("records", records);
    for (int start = 0, end = 0; start < records.length; start = end) {
      while (end < records.length && end - start + LiveRecords.sizeAt(framed, end) <= MOST_INPUT) {
        end += LiveRecords.sizeAt(framed, end);
      }
      input.clear().put(records, start, end - start).flip();
      boolean flushed;
      do {
        flushed = zstd.compressDirectByteBufferStream(output.clear(), input, EndDirective.FLUSH);
        int size = output.position();
        output.get(0, body, 0, size);
        out.u32(RecordType.COMPRESSED).u16(0).u16(PerfRecord.HEADER_SIZE + size);
        out.bytes(body, 0, size);
        packedSize += size;
      } while (!flushed);
    }
    plainSize += records.length;
  }

  /** The section {@link Features#COMPRESSED}, with the ratio so far. */
  byte[] feature() {
    ByteSink out = new ByteSink().u32(FEATURE_VERSION).u32(ZSTD).u32(level);
    // perf stops expanding when its buffer is full, so that has room to spare.
    return out.u32(packedSize == 0 ? 0 : plainSize / packedSize).u32(2L * MOST_INPUT).toArray();
  }

  @Override
  public void close() {
    zstd.close();
  }
}

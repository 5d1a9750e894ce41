package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

/** Expands a gzipped input. */
final class Gzip {
  private static final int MAGIC = 0x8b1f;

  private Gzip() {}

  static boolean isGzip(Bytes content) {
    return content.size() >= 2 && content.u16(0) == MAGIC;
  }

  /** As much as is whole. */
  static Bytes expand(Bytes content, Diagnostics diagnostics) {
    try (Spool spool = new Spool(content.name())) {
      long size = 0;
      byte[] buffer = new byte[1 << 16];
      try (InputStream in = new GZIPInputStream(content.stream(), buffer.length)) {
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          size += count;

          spool.write(ByteBuffer.wrap(buffer, 0, count));
        }
      } catch (IOException e) {
        diagnostics.damage(
            content.name()
                + ": the gzip data is damaged or cut short after "
                + size
                + " expanded bytes; the rest is lost");
      }
      return spool.toBytes();
    }
  }
}

package dev.footfall.internal.pack;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.bytes.Zstandard;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** The zstd frames of a pack's members, which go through temporary files that have no name. */
final class Compression {
  static final String SUFFIX = ".zst";

  /** How far a member may expand. What would expand further is stored as it is. */
  private static final int MAX_RATIO = 1000;

  private static final int BUFFER_SIZE = 1 << 17;

  private Compression() {}

  static boolean isWithinBound(long stored, long expanded) {
    return expanded / MAX_RATIO <= stored;
  }

  static Bytes compress(Bytes content) throws IOException {
    Zstandard.load();
    try (Spool spool = new Spool(content.name())) {
      try (ZstdOutputStreamNoFinalizer zstd = new ZstdOutputStreamNoFinalizer(spool.stream())) {
        content.stream().transferTo(zstd.setChecksum(true));
      }
      return spool.toBytes();
    }
  }

  /** Of a member that was cut short, this gives what there is. */
  static Bytes expand(String name, Tar.Member member) throws IOException {
    Zstandard.load();
    try (Spool spool = new Spool(name);
        ZstdInputStreamNoFinalizer zstd =
            new ZstdInputStreamNoFinalizer(member.content().stream())) {
      InputStream in = zstd.setContinuous(!member.whole());
      byte[] buffer = new byte[BUFFER_SIZE];
      long expanded = 0;
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        expanded += count;
        if (!isWithinBound(member.content().size(), expanded)) {
          throw new IOException("it expands more than " + MAX_RATIO + " times");
        }
        spool.write(ByteBuffer.wrap(buffer, 0, count));
      }
      return spool.toBytes();
    }
  }
}

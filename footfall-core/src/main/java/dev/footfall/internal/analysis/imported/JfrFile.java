package dev.footfall.internal.analysis.imported;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;

/**
 * The way into a JFR recording. It is apart from {@link JfrReader}, so that other inputs do not
 * load the JDK's parser.
 */
public final class JfrFile {
  private static final int MAGIC = 0x00524c46; // "FLR"
  private static final int HEADER_SIZE = 68;
  private static final int CHUNK_SIZE = 8;
  private static final int METADATA_OFFSET = 24;

  /** It is 0 in a finished chunk. The JDK's parser waits for any other to be finished. */
  private static final int STATE = 64;

  private JfrFile() {}

  public static boolean recognizes(Bytes content) {
    return content.size() >= Integer.BYTES && content.i32(0) == MAGIC;
  }

  /** The JDK reads only files, so it gets a private copy of the chunks that are whole. */
  public static ImportedSamples read(Bytes content, Diagnostics diagnostics) {
    try {
      Path copy = Files.createTempFile(Spool.temporaryDirectory(), "footfall", ".jfr");
      RecordingFile file;
      try {
        try (OutputStream out = Files.newOutputStream(copy)) {
          copyWholeChunks(content, out, diagnostics);
        }
        file = open(content.name(), copy);
      } finally {
        Files.delete(copy);
      }
      try (file) {
        return JfrReader.read(content.name(), file, diagnostics);
      }
    } catch (IOException e) {
      throw new FootfallException(
          content.name() + ": cannot keep a temporary copy (set TMPDIR to move it)", e);
    }
  }

  private static RecordingFile open(String name, Path copy) {
    try {
      return new RecordingFile(copy);
    } catch (IOException | RuntimeException | InternalError e) {
      throw new FootfallException(name + ": the JFR recording is damaged: " + e.getMessage());
    }
  }

  private static void copyWholeChunks(Bytes content, OutputStream out, Diagnostics diagnostics)
      throws IOException {
    long start = 0;
    for (long size; (size = sizeOfChunk(content, start)) > 0; start += size) {
      // A JVM that was killed leaves a chunk that is good as far as it was last flushed.
      byte[] header = content.toArray(start, HEADER_SIZE);
      header[STATE] = 0;
      out.write(header);
      content.slice(start + HEADER_SIZE, size - HEADER_SIZE).stream().transferTo(out);
    }
    if (start == 0) {
      throw content.malformed(0, "the JFR recording is cut short, or still being written");
    }
    if (start < content.size()) {
      diagnostics.damage(
          content.malformed(start, "a chunk is cut short or unfinished").getMessage()
              + "; its samples are lost");
    }
  }

  /** 0 unless a whole chunk starts there. */
  private static long sizeOfChunk(Bytes content, long start) {
    if (!content.contains(start, HEADER_SIZE) || content.i32(start) != MAGIC) {
      return 0;
    }
    Bytes header = content.slice(start, HEADER_SIZE).withOrder(ByteOrder.BIG_ENDIAN);
    long size = header.u64(CHUNK_SIZE);
    long metadata = header.u64(METADATA_OFFSET);
    return metadata >= HEADER_SIZE && metadata < size && content.contains(start, size) ? size : 0;
  }
}

package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;

/** Picks the chunks of a JFR recording on which the JDK's parser will neither wait nor loop. */
final class JfrChunks {
  static final int MAGIC = 0x00524c46; // "FLR"

  private static final int HEADER_SIZE = 68;
  private static final int CHUNK_SIZE = 8;
  private static final int LAST_CHECKPOINT = 16;
  private static final int METADATA_OFFSET = 24;

  /** It is 0 in a finished chunk. The JDK's parser waits for any other to be finished. */
  private static final int STATE = 64;

  /** Between a checkpoint's size and its distance to the one before: type, time and duration. */
  private static final int CHECKPOINT_FIELDS = 3;

  private JfrChunks() {}

  /** Copies those before the first that is cut short or damaged. */
  static void copyWhole(Bytes content, OutputStream out, Diagnostics diagnostics)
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
      throw content.malformed(0, "the JFR recording is cut short, damaged or still being written");
    }
    if (start < content.size()) {
      diagnostics.damage(
          content.malformed(start, "a chunk is cut short, unfinished or damaged").getMessage()
              + "; the samples from there on are lost");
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
    if (metadata < HEADER_SIZE || metadata >= size || !content.contains(start, size)) {
      return 0;
    }
    Cursor chunk = content.slice(start, size).cursor(0).readingAhead();
    return checkpointsLeadBack(chunk, header.u64(LAST_CHECKPOINT)) && eventsLeadOn(chunk)
        ? size
        : 0;
  }

  private static boolean checkpointsLeadBack(Cursor chunk, long last) {
    long limit = chunk.bytes().size();
    try {
      for (long at = last; at >= HEADER_SIZE && at < limit; ) {
        chunk.seek(at);
        if (number(chunk) > limit - at) {
          return false;
        }
        for (int i = 0; i < CHECKPOINT_FIELDS; i++) {
          number(chunk);
        }
        long distance = number(chunk);
        if (distance == 0) {
          return true;
        }
        limit = at;
        at += distance;
      }
      return false;
    } catch (MalformedException _) {
      return false;
    }
  }

  /** The parser stops by itself at any other bad size, and gives the events before it. */
  private static boolean eventsLeadOn(Cursor chunk) {
    try {
      for (long at = HEADER_SIZE; at < chunk.bytes().size(); ) {
        chunk.seek(at);
        long size = number(chunk);
        if (size <= 0 || size >= chunk.bytes().size() - at) {
          return size >= 0;
        }
        at += size;
      }
      return true;
    } catch (MalformedException _) {
      return false;
    }
  }

  /** As LEB128, but a ninth byte is the last, and has eight bits. */
  private static long number(Cursor in) {
    long value = 0;
    int shift = 0;
    for (; shift < Long.SIZE - Byte.SIZE; shift += 7) {
      long next = in.u8();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    return value | (long) in.u8() << shift;
  }
}

package dev.footfall.internal.analysis.merged;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.bytes.Spool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The file of a {@link Merge}: a signature, a version, and a gzip stream of the body that {@link
 * BodyWriter} lays out.
 */
public final class MergeFile {
  private static final long MAGIC = 0x454752454d464689L; // "\211FFMERGE"
  private static final int VERSION = 1;
  private static final int HEADER_SIZE = Long.BYTES + Integer.BYTES;
  private static final int BUFFER_SIZE = 1 << 14;

  /** It holds the ids of some 200 sources. */
  private static final int PEEKED_SIZE = 1 << 11;

  /** A larger body is expanded into a temporary file. */
  private static final int MOST_IN_MEMORY = 16 << 20;

  /** The body is written from one array. */
  static final int LARGEST_BODY = 1 << 30;

  /** Which sources a file has, and how finely it keeps them apart. */
  public record Sources(Grain grain, LongArrayList ids) {}

  private MergeFile() {}

  public static boolean hasMagic(Bytes content) {
    return content.size() >= Long.BYTES && content.u64(0) == MAGIC;
  }

  public static void write(Merge merge, OutputStream out) throws IOException {
    writeBody(BodyWriter.write(merge), out);
  }

  /** Makes a file of what the gzip stream is to hold. */
  public static void writeBody(ByteSink body, OutputStream out) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(compressed, BUFFER_SIZE)) {
      body.writeTo(gzip);
    }
    new ByteSink().u64(MAGIC).u32(VERSION).writeTo(out);
    compressed.writeTo(out);
  }

  public static Merge read(Bytes content) {
    return readBody(bodyOf(content));
  }

  public static Merge readBody(Bytes body) {
    return new BodyReader(body).read();
  }

  /** Reads none of the counts. */
  public static Sources sourcesIn(Bytes body) {
    return new BodyReader(body).sources();
  }

  /** What the start of a file says, unchecked. Null if that is damaged, or too little to tell. */
  public static @Nullable Sources peekAtSources(Bytes content) {
    try (InputStream in =
        new GZIPInputStream(content.slice(HEADER_SIZE, content.size() - HEADER_SIZE).stream())) {
      return sourcesIn(Bytes.of(content.name(), in.readNBytes(PEEKED_SIZE)));
    } catch (IOException | MalformedException _) {
      return null;
    }
  }

  /** What the gzip stream holds. */
  public static Bytes bodyOf(Bytes content) {
    if (!hasMagic(content)) {
      throw new FootfallException(content.name() + ": not a merged profile");
    }
    long version = content.u32(Long.BYTES);
    if (version != VERSION) {
      throw new FootfallException(
          (content.name() + ": is a merged profile of version " + version)
              + ", which needs a newer footfall");
    }
    Bytes compressed = content.slice(HEADER_SIZE, content.size() - HEADER_SIZE);
    String problem = "its counts are damaged or cut short; copy or merge it again";
    try (InputStream in = new GZIPInputStream(compressed.stream(), BUFFER_SIZE)) {
      // The stream ends in the size of its content, unless something is missing or was appended.
      long size = compressed.u32(compressed.size() - Integer.BYTES);
      Bytes body = size > LARGEST_BODY ? Bytes.EMPTY : expand(content.name(), in, size);
      if (body.size() != size) {
        throw content.malformed(HEADER_SIZE, problem);
      }
      return body;
    } catch (IOException _) {
      throw content.malformed(HEADER_SIZE, problem);
    }
  }

  /** Reads past {@code size} if there is more, and otherwise as far as the checksum. */
  private static Bytes expand(String name, InputStream in, long size) throws IOException {
    if (size <= MOST_IN_MEMORY) {
      return Bytes.of(name, in.readNBytes((int) size + 1));
    }
    try (Spool spool = new Spool(name)) {
      for (long done = 0; done <= size; done += BUFFER_SIZE) {
        spool.write(ByteBuffer.wrap(in.readNBytes(BUFFER_SIZE)));
      }
      return spool.toBytes();
    }
  }
}

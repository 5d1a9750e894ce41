package dev.footfall.internal.pack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** The plain files of a ustar archive, with GNU tar's binary sizes from 8 GiB on. */
final class Tar {
  /**
   * A file in an archive.
   *
   * @param whole false if the archive ends inside it
   */
  record Member(Bytes content, boolean whole) {}

  private static final int BLOCK = 512;
  private static final int NAME_SIZE = 100;
  private static final int MODE = 100;
  private static final int OWNER = 108;
  private static final int GROUP = 116;
  private static final int SIZE = 124;
  private static final int TIME = 136;
  private static final int CHECKSUM = 148;
  private static final int TYPE = 156;
  private static final int MAGIC = 257;
  private static final int SHORT_FIELD = 8;
  private static final int LONG_FIELD = 12;
  private static final int BINARY_NUMBER = 0x80;
  private static final long OCTAL_LIMIT = 1L << 33;
  private static final int OWNER_ONLY = 0600;
  private static final char PLAIN_FILE = '0';
  private static final String USTAR = "ustar";

  private Tar() {}

  static boolean startsWith(Bytes archive, String name) {
    return archive.size() >= BLOCK
        && archive.paddedString(0, NAME_SIZE).equals(name)
        && archive.string(MAGIC, USTAR.length()).equals(USTAR);
  }

  /** The members up to the archive's end or its first bad header. Links and the like are not. */
  static Map<String, Member> read(Bytes archive) {
    Map<String, Member> members = new HashMap<>();
    for (long at = 0; archive.contains(at, BLOCK); ) {
      byte[] header = archive.toArray(at, BLOCK);
      long size = number(header, SIZE, LONG_FIELD);
      if (size < 0 || number(header, CHECKSUM, SHORT_FIELD) != checksum(header)) {
        break;
      }
      long present = Math.min(size, archive.size() - at - BLOCK);
      if (header[TYPE] == PLAIN_FILE) {
        members.putIfAbsent(
            archive.paddedString(at, NAME_SIZE),
            new Member(archive.slice(at + BLOCK, present), present == size));
      }
      at += BLOCK + present + padding(present);
    }
    return members;
  }

  /** Times and owners are left 0, so that the same files make the same archive. */
  static void write(OutputStream out, String name, Bytes content) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(BLOCK);
    header.put(0, name.getBytes(US_ASCII));
    putOctal(header, MODE, SHORT_FIELD, OWNER_ONLY);
    putOctal(header, OWNER, SHORT_FIELD, 0);
    putOctal(header, GROUP, SHORT_FIELD, 0);
    putOctal(header, TIME, LONG_FIELD, 0);
    if (content.size() < OCTAL_LIMIT) {
      putOctal(header, SIZE, LONG_FIELD, content.size());
    } else {
      header
          .put(SIZE, (byte) BINARY_NUMBER)
          .putLong(SIZE + LONG_FIELD - Long.BYTES, content.size());
    }
    header.put(TYPE, (byte) PLAIN_FILE).put(MAGIC, (USTAR + "\0" + "00").getBytes(US_ASCII));
    putOctal(header, CHECKSUM, SHORT_FIELD, checksum(header.array()));
    out.write(header.array());
    content.stream().transferTo(out);
    out.write(new byte[padding(content.size())]);
  }

  static void finish(OutputStream out) throws IOException {
    out.write(new byte[2 * BLOCK]);
  }

  private static int padding(long size) {
    return (int) (-size & (BLOCK - 1));
  }

  private static void putOctal(ByteBuffer header, int at, int size, long value) {
    String digits = Long.toOctalString(value);
    header.put(at, ("0".repeat(size - 1 - digits.length()) + digits).getBytes(US_ASCII));
  }

  /** Negative if the field holds no number. */
  private static long number(byte[] header, int at, int size) {
    if (header[at] == (byte) BINARY_NUMBER) {
      return ByteBuffer.wrap(header).getLong(at + size - Long.BYTES);
    }
    try {
      return Long.parseLong(new String(header, at, size, US_ASCII).replace('\0', ' ').strip(), 8);
    } catch (NumberFormatException _) {
      return -1;
    }
  }

  /** The checksum's own field counts as spaces. */
  private static long checksum(byte[] header) {
    long sum = 0;
    for (int i = 0; i < BLOCK; i++) {
      sum += i >= CHECKSUM && i < CHECKSUM + SHORT_FIELD ? ' ' : Byte.toUnsignedInt(header[i]);
    }
    return sum;
  }
}

package dev.footfall.spark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Tells the directory of one recording from a directory of recordings, without copying either. */
final class RecordingDirectories {
  private static final long MAGIC =
      ByteBuffer.wrap("PERFILE2".getBytes(US_ASCII)).order(ByteOrder.LITTLE_ENDIAN).getLong();
  private static final int FEATURES_OFFSET = 72;
  private static final long DIR_FORMAT = 1L << 24;

  private RecordingDirectories() {}

  /** The header and the threads' files, among all that a directory holds. */
  static List<FileStatus> partsAmong(List<FileStatus> children) {
    return children.stream()
        .filter(child -> child.isFile() && child.getPath().getName().matches("data(\\.\\d+)?"))
        .toList();
  }

  /** Names alone do not tell: a recording named {@code data} rotates into the same names. */
  static boolean isOne(List<FileStatus> children, FileSystem fileSystem) throws IOException {
    for (FileStatus part : partsAmong(children)) {
      if (part.getPath().getName().equals("data") && part.getLen() > FEATURES_OFFSET + Long.BYTES) {
        try (InputStream content = fileSystem.open(part.getPath())) {
          return announcesParts(ByteBuffer.wrap(content.readNBytes(FEATURES_OFFSET + Long.BYTES)));
        } catch (IOException e) {
          // The file's own turn will report it.
          Locations.faultOfInput(part.getPath(), e);
        }
      }
    }
    return false;
  }

  private static boolean announcesParts(ByteBuffer header) {
    if (header.limit() < FEATURES_OFFSET + Long.BYTES) {
      return false;
    }
    header.order(header.getLong(0) == MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    return header.getLong(0) == MAGIC && (header.getLong(FEATURES_OFFSET) & DIR_FORMAT) != 0;
  }
}

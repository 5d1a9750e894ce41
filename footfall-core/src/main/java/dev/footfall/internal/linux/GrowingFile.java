package dev.footfall.internal.linux;

import dev.footfall.FootfallException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Reads a file piece by piece while another process appends to it, and keeps it open for none. */
public final class GrowingFile {
  private static final long BLOCK_SIZE = 4096;
  private static final int PUNCH_HOLE_AND_KEEP_SIZE = 3;

  private final File file;
  private long position;

  public GrowingFile(File file) {
    this.file = file;
  }

  /** How much has been read. */
  public long position() {
    return position;
  }

  /** The next bytes, up to the offset {@code end}, which the file must have reached. */
  public byte[] readTo(long end) {
    byte[] part = read(position, end);
    position = end;
    return part;
  }

  /** Any bytes that the file has. */
  public byte[] read(long start, long end) {
    byte[] part = new byte[Math.toIntExact(end - start)];
    try (RandomAccessFile open = new RandomAccessFile(file, "r")) {
      open.seek(start);
      open.readFully(part);
    } catch (IOException e) {
      throw new FootfallException(file.getPath(), e);
    }
    return part;
  }

  /**
   * Frees the whole blocks between two offsets, where the file system can. They read as zeros from
   * then on, and the writer notices nothing.
   */
  public void release(long start, long end) {
    long first = (start + BLOCK_SIZE - 1) & -BLOCK_SIZE;
    long length = (end & -BLOCK_SIZE) - first;
    if (length > 0) {
      try (Descriptor open = Descriptor.open(file.toPath(), Descriptor.O_RDWR)) {
        Syscall.FALLOCATE.attempt(open.number(), PUNCH_HOLE_AND_KEEP_SIZE, first, length);
      } catch (SystemCallException _) {
        // The next read will tell what is wrong with it.
      }
    }
  }
}

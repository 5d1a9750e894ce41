package dev.footfall.internal.perfdata;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.OutputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** The mark of a finished recording whose command failed. Readers of the recording ignore it. */
public final class FailedRun {
  /** It stands where {@link FileHeader#UNFINISHED} stood. */
  private static final long MARK = 0x44454c494146L; // "FAILED"

  private FailedRun() {}

  public static void mark(Path recording) {
    try (FileChannel channel = FileChannel.open(recording, WRITE)) {
      channel.write(ByteBuffer.wrap(new ByteSink().u64(MARK).toArray()), FileHeader.EVENT_TYPES);
    } catch (IOException e) {
      throw new FootfallException(recording.toString(), e);
    }
  }

  public static boolean isMarked(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return false;
    }
    Bytes content = OutputFile.present(file);
    return FileHeader.hasMagic(content)
        && content.size() >= FileHeader.FILE_SIZE
        && content.u64(FileHeader.EVENT_TYPES) == MARK;
  }
}

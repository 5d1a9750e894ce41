package dev.footfall.internal.capture.wall;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.OpenFiles;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.SystemCallException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads threads' {@code syscall} files. Opening costs more than reading, so many stay open. */
final class CallFiles implements AutoCloseable {
  private static final int LONGEST_LINE = 256;
  private static final int MOST_OPEN = OpenFiles.forCache(256);

  private final IntObjectHashMap<Descriptor> open = new IntObjectHashMap<>();
  private final MemorySegment memory = Arena.ofAuto().allocate(LONGEST_LINE);
  private final ByteBuffer buffer = memory.asByteBuffer();
  private final byte[] line = new byte[LONGEST_LINE];

  static String directoryOf(Life life) {
    return "/proc/" + life.pid + "/task/" + life.tid;
  }

  /** Null if the thread is gone, or may not be traced. */
  @Nullable String read(Life life) {
    Descriptor file = open.get(life.tid);
    if (file == null) {
      try {
        file = Descriptor.open(Path.of(directoryOf(life), "syscall"), Descriptor.O_RDONLY);
      } catch (SystemCallException goneOrForbidden) {
        return null;
      }
      open.put(life.tid, file);
    }
    long size = Syscall.PREAD.attempt(file.number(), memory.address(), LONGEST_LINE, 0);
    if (size <= 0 || open.size() > MOST_OPEN) {
      forget(life.tid);
    }
    if (size <= 0) {
      return null;
    }
    buffer.get(0, line, 0, (int) size);
    return new String(line, 0, (int) size, US_ASCII);
  }

  void forget(int tid) {
    Descriptor file = open.remove(tid);
    if (file != null) {
      file.close();
    }
  }

  @Override
  public void close() {
    for (int tid : open.keys().toArray()) {
      forget(tid);
    }
  }
}

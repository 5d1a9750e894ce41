package dev.footfall.internal.bytes;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.footfall.FootfallException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream of any length into {@link Bytes}, through a temporary file unless it is short. The
 * file is unlinked as it is opened, so nothing is left behind however the process ends.
 */
public final class Spool implements AutoCloseable {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final int MOST_IN_MEMORY = 1 << 16;

  private static final long MAX_SIZE = 64L << 30;

  private final String name;
  private final Path directory = temporaryDirectory();

  /** What was written, while that is too little to be worth a file. */
  private final ByteArrayOutputStream small = new ByteArrayOutputStream();

  private @Nullable FileChannel channel;

  /** It leaves a quarter of the free space to whatever else runs here. */
  private long capacity = MAX_SIZE;

  private long size;

  public Spool(String name) {
    this.name = name;
  }

  /** Reads {@code stream} to its end. */
  public static Bytes drain(String name, InputStream stream) {
    return drain(name, stream, Long.MAX_VALUE);
  }

  /** Stops once there is more than {@code enough}. */
  public static Bytes drain(String name, InputStream stream, long enough) {
    try (Spool spool = new Spool(name)) {
      byte[] buffer = new byte[BUFFER_SIZE];
      for (int count = stream.read(buffer);
          count >= 0 && spool.size <= enough;
          count = stream.read(buffer)) {
        spool.write(ByteBuffer.wrap(buffer, 0, count));
      }
      return spool.toBytes();
    } catch (IOException e) {
      throw new FootfallException(name, e);
    }
  }

  public void write(ByteBuffer data) {
    size += data.remaining();
    if (size <= MOST_IN_MEMORY) {
      byte[] copy = new byte[data.remaining()];
      data.get(copy);
      small.writeBytes(copy);
      return;
    }
    FileChannel file = channel != null ? channel : openFile();
    if (size > capacity) {
      throw new FootfallException(
          (name
                  + ": is larger than the "
                  + (capacity >> 20)
                  + " MB that a temporary copy may take in ")
              + (directory + "; give it as a plain file, or set TMPDIR to a place with more room"));
    }
    append(file, data);
  }

  private FileChannel openFile() {
    try {
      Path file = Files.createTempFile(directory, "footfall", null);
      FileChannel opened = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
      channel = opened;
      long free = directory.toFile().getUsableSpace(); // 0 if the file system does not tell
      capacity = free == 0 ? MAX_SIZE : Math.min(MAX_SIZE, free - free / 4);
      append(opened, ByteBuffer.wrap(small.toByteArray()));
      return opened;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void append(FileChannel file, ByteBuffer data) {
    try {
      while (data.hasRemaining()) {
        file.write(data);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Appends through {@link #write}. Closing it leaves this open. */
  public OutputStream stream() {
    return new OutputStream() {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] data, int from, int length) {
        Spool.this.write(ByteBuffer.wrap(data, from, length));
      }
    };
  }

  /** What was written so far. It stays readable after {@link #close}. */
  public Bytes toBytes() {
    try {
      return channel == null ? Bytes.of(name, small.toByteArray()) : InputFiles.map(name, channel);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Where temporary files go. */
  public static Path temporaryDirectory() {
    String chosen = System.getenv("TMPDIR");
    return Path.of(
        chosen == null || chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
  }

  private FootfallException failure(IOException cause) {
    return new FootfallException(
        name + ": cannot keep a temporary copy (set TMPDIR to move it) in " + directory, cause);
  }
}

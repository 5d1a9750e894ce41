package dev.footfall.internal.linux;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;

/**
 * Reads the memory of a running process without stopping it. It goes through {@code /proc/PID/mem}
 * even for the own process, where a direct read of a bad address would kill the JVM. Thread-safe.
 *
 * <p>It stays tied to the address space that it was opened on: after an exec, or a reuse of the id,
 * the process counts as gone.
 */
public final class ProcessMemory implements AutoCloseable {
  private final int pid;
  private final FileChannel channel;

  private ProcessMemory(int pid, FileChannel channel) {
    this.pid = pid;
    this.channel = channel;
  }

  /** Fails, with the cure, if the process is gone or may not be read. */
  public static ProcessMemory open(int pid) {
    return open(pid, READ);
  }

  /** As {@link #open}, for {@link #write} too. */
  public static ProcessMemory openWritable(int pid) {
    return open(pid, READ, WRITE);
  }

  private static ProcessMemory open(int pid, OpenOption... options) {
    try {
      return new ProcessMemory(pid, FileChannel.open(ProcessAccess.file(pid, "mem"), options));
    } catch (IOException e) {
      throw ProcessAccess.failure(pid, "memory", e);
    }
  }

  public int pid() {
    return pid;
  }

  /** Exactly {@code length} bytes. Fails if any is not mapped, or the process is gone. */
  public byte[] read(long address, int length) {
    byte[] copy = new byte[length];
    int count = readSome(address, copy, 0, length);
    if (count < length) {
      throw unmapped(address + count);
    }
    return copy;
  }

  /** As {@link #read}, for parsing. */
  public Bytes bytes(long address, int length) {
    return Bytes.of("process " + pid + " at " + Text.hex(address), read(address, length));
  }

  /**
   * Reads up to the first byte that is not mapped, and returns how many came before it. Fails only
   * if the process is gone.
   */
  public int readSome(long address, byte[] target, int at, int length) {
    ByteBuffer buffer = ByteBuffer.wrap(target, at, length);
    int count = 0;
    // Negative addresses are the kernel's, and no file position either.
    while (count < length && address >= 0 && address + length >= 0) {
      try {
        if (channel.read(buffer, address + count) < 0) {
          throw new ProcessGoneException(pid);
        }
      } catch (ClosedChannelException e) {
        throw new FootfallException("process " + pid + ": its memory was closed before this read");
      } catch (IOException unmapped) {
        break;
      }
      count = buffer.position() - at;
    }
    return count;
  }

  /** Changes the process, so it is only for what the user has asked for by name. */
  public void write(long address, byte[] bytes) {
    try {
      if (channel.write(ByteBuffer.wrap(bytes), address) == 0) {
        throw new ProcessGoneException(pid);
      }
    } catch (IOException e) {
      throw new FootfallException("process " + pid + ": cannot write at " + Text.hex(address), e);
    }
  }

  /** The error, to be thrown, for a read of an address at which nothing is mapped. */
  public FootfallException unmapped(long address) {
    return new FootfallException(
        ("process " + pid + ": nothing readable is mapped at " + Text.hex(address))
            + ("; " + ProcessAccess.file(pid, "maps") + " lists what is"));
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new FootfallException(ProcessAccess.file(pid, "mem").toString(), e);
    }
  }
}

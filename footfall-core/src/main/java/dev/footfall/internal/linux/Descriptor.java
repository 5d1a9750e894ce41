package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * An open file descriptor. Unlike a channel, it is not closed by a thread's interrupt. Every
 * failure is a {@link SystemCallException} that names the file. Do not close it during another
 * call.
 */
public final class Descriptor implements AutoCloseable {
  public static final int O_RDONLY = 0;
  public static final int O_WRONLY = 1;
  public static final int O_RDWR = 2;
  public static final int O_CREAT = 0x40;
  public static final int O_EXCL = 0x80;
  public static final int O_APPEND = 0x400;

  public static final int PROT_READ = 1;
  public static final int PROT_WRITE = 2;
  public static final int PROT_EXEC = 4;
  public static final int MAP_SHARED = 1;
  public static final int MAP_PRIVATE = 2;

  public static final int O_CLOEXEC = 0x80000;
  public static final int AT_FDCWD = -100;
  private static final int PERF_FLAG_PID_CGROUP = 4;

  private static final int OWNER_ONLY = 0600;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int CLOSED = -1;
  private static final int NO_GROUP = -1;
  private static final int PERF_FLAG_FD_CLOEXEC = 8;

  private final String name;
  private int number;

  /** Takes over a descriptor that a system call returned. */
  public Descriptor(String name, int number) {
    this.name = name;
    this.number = number;
  }

  /** Opens a file. It is closed on exec, and private to the user if this call creates it. */
  public static Descriptor open(Path file, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      long path = arena.allocateFrom(file.toString()).address();
      long number =
          Syscall.OPENAT.call(
              file + ": cannot open", AT_FDCWD, path, flags | O_CLOEXEC, OWNER_ONLY);
      return new Descriptor(file.toString(), (int) number);
    }
  }

  /** Opens a perf event on a thread and a CPU. It is closed on exec. */
  public static Descriptor openPerfEvent(String name, byte[] attr, int tid, int cpu) {
    return openPerfEvent(name, attr, tid, cpu, null);
  }

  /** With a {@code leader}, the event counts only while that one does. */
  public static Descriptor openPerfEvent(
      String name, byte[] attr, int tid, int cpu, @Nullable Descriptor leader) {
    return openEvent(name, attr, tid, cpu, leader == null ? NO_GROUP : leader.number, 0);
  }

  /** The event counts while a thread of the cgroup, or of one below it, is on the CPU. */
  public static Descriptor openCgroupEvent(String name, byte[] attr, Descriptor cgroup, int cpu) {
    return openEvent(name, attr, cgroup.number, cpu, NO_GROUP, PERF_FLAG_PID_CGROUP);
  }

  private static Descriptor openEvent(
      String name, byte[] attr, int subject, int cpu, int group, long flags) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, attr).address();
      String operation = "cannot record " + name;
      long number =
          Syscall.PERF_EVENT_OPEN.call(
              operation, address, subject, cpu, group, flags | PERF_FLAG_FD_CLOEXEC);
      // The kernel gives out the lowest number that is free, so all below it are in use.
      if (!OpenFiles.hasRoomFor(number)) {
        Syscall.CLOSE.attempt(number);
        throw new SystemCallException(operation, Errno.EMFILE.number()).withCure(OpenFiles.cure());
      }
      return new Descriptor(name, (int) number);
    }
  }

  /** Another descriptor of the same open file, with a higher number than {@code other}. */
  public Descriptor duplicateAbove(int other) {
    long copy =
        Syscall.FCNTL.call(name + ": cannot duplicate", number, F_DUPFD_CLOEXEC, other + 1L);
    return new Descriptor(name, (int) copy);
  }

  public int number() {
    return number;
  }

  /** Reads into off-heap memory, and returns the number of bytes read. */
  public long read(MemorySegment target) {
    return Syscall.READ.call(name + ": cannot read", number, target.address(), target.byteSize());
  }

  /**
   * Writes all of {@code data} at {@code offset}. After a failure, a part may have been written.
   */
  public void writeAt(long offset, byte[] data) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, data).address();
      for (long done = 0; done < data.length; ) {
        done +=
            Syscall.PWRITE.call(
                name + ": cannot write", number, address + done, data.length - done, offset + done);
      }
    }
  }

  /** Writes with one call, as the kernel's control files want it. */
  public void writeOnce(String operation, byte[] data) {
    try (Arena arena = Arena.ofConfined()) {
      Syscall.WRITE.call(
          operation, number, arena.allocateFrom(JAVA_BYTE, data).address(), data.length);
    }
  }

  public void truncate(long size) {
    Syscall.FTRUNCATE.call(name + ": cannot truncate", number, size);
  }

  public long ioctl(String operation, long request, long argument) {
    return Syscall.IOCTL.call(name + ": " + operation, number, request, argument);
  }

  /** Maps a part of the file until {@code arena} is closed. */
  public MemorySegment map(long offset, long size, int protection, int flags, Arena arena) {
    long address =
        Syscall.MMAP.call(name + ": cannot map", 0, size, protection, flags, number, offset);
    return MemorySegment.ofAddress(address)
        .reinterpret(size, arena, _ -> Syscall.MUNMAP.attempt(address, size));
  }

  /** Does nothing the second time. */
  @Override
  public void close() {
    int open = number;
    number = CLOSED;
    if (open != CLOSED) {
      // Never repeated: Linux frees the number even when it reports EINTR.
      long result = Syscall.CLOSE.attempt(open);
      if (Syscall.failed(result) && result != -Errno.EINTR.number()) {
        throw new SystemCallException(name + ": cannot close", (int) -result);
      }
    }
  }
}

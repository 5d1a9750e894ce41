package dev.footfall.internal.capture.wall;

import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.model.stacks.WallState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc/PID/task/TID/syscall} says of a blocked thread. Reading that neither stops nor
 * wakes it.
 *
 * @param number of the system call, or -1 if the thread is in none
 */
record BlockedCall(long number, long firstArgument, long secondArgument, long sp, long pc) {

  /** Null if the thread is running or runnable. */
  static @Nullable BlockedCall parse(String line) {
    int first = line.indexOf(' ');
    if (first < 0) {
      return null;
    }
    int last = line.lastIndexOf(' ');
    return new BlockedCall(
        Long.parseLong(line, 0, first, 10),
        hexAfter(line, first),
        hexAfter(line, line.indexOf(' ', first + 1)),
        hexAfter(line, line.lastIndexOf(' ', last - 1)),
        hexAfter(line, last));
  }

  private static long hexAfter(String line, int space) {
    int end = line.indexOf(' ', space + 1);
    return HexFormat.fromHexDigitsToLong(
        line, space + " 0x".length(), end < 0 ? line.length() - 1 : end);
  }

  /** A number that waits share if they are at one instruction, equally deep in their stacks. */
  long outline(long stackTop) {
    return (pc * 31 + number) * 0x9e3779b97f4a7c15L + (stackTop - sp);
  }

  /** Why the thread waits. {@code task} is its directory in {@code /proc}. */
  WallState reason(String task) {
    if (number < 0) {
      String state = String.valueOf(KernelFiles.field(task + "/status", "State"));
      return state.regionMatches(true, 0, "t", 0, 1) ? WallState.STOPPED : WallState.PAGE_FAULT;
    }
    Syscall call = Syscall.of(number);
    if (call == null) {
      return WallState.OTHER;
    }
    return switch (call) {
      // With nothing to poll, they are ways to sleep.
      case POLL, PPOLL -> secondArgument == 0 ? WallState.SLEEP : WallState.POLL;
      case SELECT, PSELECT -> (int) firstArgument == 0 ? WallState.SLEEP : WallState.POLL;
      case NANOSLEEP, CLOCK_NANOSLEEP, PAUSE, RT_SIGSUSPEND, RT_SIGTIMEDWAIT, RESTART_SYSCALL ->
          WallState.SLEEP;
      case FUTEX, FUTEX_WAITV, FUTEX_WAIT, SEMOP, SEMTIMEDOP, FLOCK, FCNTL -> WallState.LOCK;
      case EPOLL_WAIT, EPOLL_PWAIT, EPOLL_PWAIT2, IO_URING_ENTER -> WallState.POLL;
      case CONNECT, ACCEPT, ACCEPT4, SENDTO, RECVFROM, SENDMSG, RECVMSG, RECVMMSG, SENDMMSG ->
          WallState.NETWORK;
      case WAIT4, WAITID, VFORK, CLONE, CLONE3 -> WallState.CHILD;
      case OPEN,
          OPENAT,
          STAT,
          FSTATAT,
          STATX,
          GETDENTS,
          FSYNC,
          FDATASYNC,
          SYNC,
          SYNCFS,
          SYNC_FILE_RANGE,
          MSYNC,
          FTRUNCATE,
          FALLOCATE,
          RENAME,
          RENAMEAT,
          RENAMEAT2,
          MKDIR,
          MKDIRAT,
          UNLINK,
          UNLINKAT,
          COPY_FILE_RANGE,
          IO_GETEVENTS ->
          WallState.DISK;
      case READ,
          WRITE,
          PREAD,
          PWRITE,
          READV,
          WRITEV,
          PREADV,
          PWRITEV,
          PREADV2,
          PWRITEV2,
          SENDFILE,
          SPLICE ->
          ofDescriptor(task + "/fd/" + (int) firstArgument);
      default -> WallState.OTHER;
    };
  }

  private static WallState ofDescriptor(String link) {
    String file;
    try {
      file = Files.readSymbolicLink(Path.of(link)).toString();
    } catch (IOException closedMeanwhile) {
      return WallState.OTHER;
    }
    if (file.startsWith("socket:")) {
      return WallState.NETWORK;
    } else if (file.startsWith("pipe:")) {
      return WallState.PIPE;
    } else if (file.startsWith("anon_inode:")) {
      return WallState.POLL; // an eventfd, a timer, inotify
    } else if (Files.isRegularFile(Path.of(link))) {
      return WallState.DISK;
    }
    return file.startsWith("/dev/") ? WallState.OTHER : WallState.PIPE;
  }
}

package dev.footfall.internal.capture.wall;

import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.model.stacks.WallState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc/PID/task/TID/syscall} says of a blocked thread. Reading that neither stops nor
 * wakes it.
 *
 * @param number of the system call, or -1 if the thread is in none
 */
record BlockedCall(long number, long firstArgument, long secondArgument, long sp, long pc) {
  private static final int ABSENT = -2;

  /** The system calls that block, as x86-64 and AArch64 number them. */
  private enum Call {
    NANOSLEEP(35, 101, WallState.SLEEP),
    CLOCK_NANOSLEEP(230, 115, WallState.SLEEP),
    PAUSE(34, ABSENT, WallState.SLEEP),
    SIGSUSPEND(130, 133, WallState.SLEEP),
    SIGTIMEDWAIT(128, 137, WallState.SLEEP),
    RESTART_SYSCALL(219, 128, WallState.SLEEP),
    FUTEX(202, 98, WallState.LOCK),
    FUTEX_WAITV(449, 449, WallState.LOCK),
    FUTEX_WAIT(455, 455, WallState.LOCK),
    SEMOP(65, 193, WallState.LOCK),
    SEMTIMEDOP(220, 192, WallState.LOCK),
    FLOCK(73, 32, WallState.LOCK),
    FCNTL(72, 25, WallState.LOCK),
    POLL(7, ABSENT, WallState.POLL),
    PPOLL(271, 73, WallState.POLL),
    SELECT(23, ABSENT, WallState.POLL),
    PSELECT(270, 72, WallState.POLL),
    EPOLL_WAIT(232, ABSENT, WallState.POLL),
    EPOLL_PWAIT(281, 22, WallState.POLL),
    EPOLL_PWAIT2(441, 441, WallState.POLL),
    IO_URING_ENTER(426, 426, WallState.POLL),
    CONNECT(42, 203, WallState.NETWORK),
    ACCEPT(43, 202, WallState.NETWORK),
    ACCEPT4(288, 242, WallState.NETWORK),
    SENDTO(44, 206, WallState.NETWORK),
    RECVFROM(45, 207, WallState.NETWORK),
    SENDMSG(46, 211, WallState.NETWORK),
    RECVMSG(47, 212, WallState.NETWORK),
    RECVMMSG(299, 243, WallState.NETWORK),
    SENDMMSG(307, 269, WallState.NETWORK),
    WAIT4(61, 260, WallState.CHILD),
    WAITID(247, 95, WallState.CHILD),
    VFORK(58, ABSENT, WallState.CHILD),
    CLONE(56, 220, WallState.CHILD),
    CLONE3(435, 435, WallState.CHILD),
    OPEN(2, ABSENT, WallState.DISK),
    OPENAT(257, 56, WallState.DISK),
    STAT(4, ABSENT, WallState.DISK),
    FSTATAT(262, 79, WallState.DISK),
    STATX(332, 291, WallState.DISK),
    GETDENTS(217, 61, WallState.DISK),
    FSYNC(74, 82, WallState.DISK),
    FDATASYNC(75, 83, WallState.DISK),
    SYNC(162, 81, WallState.DISK),
    SYNCFS(306, 267, WallState.DISK),
    SYNC_FILE_RANGE(277, 84, WallState.DISK),
    MSYNC(26, 227, WallState.DISK),
    FTRUNCATE(77, 46, WallState.DISK),
    FALLOCATE(285, 47, WallState.DISK),
    RENAME(82, ABSENT, WallState.DISK),
    RENAMEAT(264, 38, WallState.DISK),
    RENAMEAT2(316, 276, WallState.DISK),
    MKDIR(83, ABSENT, WallState.DISK),
    MKDIRAT(258, 34, WallState.DISK),
    UNLINK(87, ABSENT, WallState.DISK),
    UNLINKAT(263, 35, WallState.DISK),
    COPY_FILE_RANGE(326, 285, WallState.DISK),
    IO_GETEVENTS(208, 4, WallState.DISK),
    READ(0, 63, null),
    WRITE(1, 64, null),
    PREAD(17, 67, null),
    PWRITE(18, 68, null),
    READV(19, 65, null),
    WRITEV(20, 66, null),
    PREADV(295, 69, null),
    PWRITEV(296, 70, null),
    PREADV2(327, 286, null),
    PWRITEV2(328, 287, null),
    SENDFILE(40, 71, null),
    SPLICE(275, 76, null);

    static final Map<Long, Call> BY_NUMBER = new HashMap<>();

    static {
      for (Call call : values()) {
        BY_NUMBER.put((long) call.number, call);
      }
    }

    final int number;

    /** Null if the descriptor in the first argument decides. */
    final @Nullable WallState state;

    Call(int x86Number, int armNumber, @Nullable WallState state) {
      number = Host.architecture().choose(x86Number, armNumber);
      this.state = state;
    }
  }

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
    Call call = Call.BY_NUMBER.get(number);
    if (call == null) {
      return WallState.OTHER;
    }
    boolean pollsNothing =
        switch (call) {
          case POLL, PPOLL -> secondArgument == 0;
          case SELECT, PSELECT -> (int) firstArgument == 0;
          default -> false;
        };
    if (pollsNothing) {
      return WallState.SLEEP;
    }
    return call.state != null ? call.state : ofDescriptor(task + "/fd/" + (int) firstArgument);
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

package dev.footfall.internal.linux;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The system calls that we make or recognize, with their numbers on x86-64 and AArch64, where -1 is
 * for none. A pointer is passed as its segment's address, so the caller keeps that segment's arena
 * open during the call.
 */
public enum Syscall {
  READ(0, 63),
  WRITE(1, 64),
  OPEN(2, -1),
  CLOSE(3, 57),
  STAT(4, -1),
  POLL(7, -1),
  MMAP(9, 222),
  MPROTECT(10, 226),
  MUNMAP(11, 215),
  RT_SIGACTION(13, 134),
  RT_SIGPROCMASK(14, 135),
  IOCTL(16, 29),
  PREAD(17, 67),
  PWRITE(18, 68),
  READV(19, 65),
  WRITEV(20, 66),
  SELECT(23, -1),
  MSYNC(26, 227),
  PAUSE(34, -1),
  NANOSLEEP(35, 101),
  SENDFILE(40, 71),
  CONNECT(42, 203),
  ACCEPT(43, 202),
  SENDTO(44, 206),
  RECVFROM(45, 207),
  SENDMSG(46, 211),
  RECVMSG(47, 212),
  SOCKETPAIR(53, 199),
  CLONE(56, 220),
  VFORK(58, -1),
  EXECVE(59, 221),
  WAIT4(61, 260),
  KILL(62, 129),
  SEMOP(65, 193),
  FCNTL(72, 25),
  FLOCK(73, 32),
  FSYNC(74, 82),
  FDATASYNC(75, 83),
  FTRUNCATE(77, 46),
  RENAME(82, -1),
  MKDIR(83, -1),
  UNLINK(87, -1),
  PTRACE(101, 117),
  RT_SIGTIMEDWAIT(128, 137),
  RT_SIGSUSPEND(130, 133),
  GETPRIORITY(140, 141),
  SETPRIORITY(141, 140),
  PRCTL(157, 167),
  SYNC(162, 81),
  GETTID(186, 178),
  FUTEX(202, 98),
  SCHED_SETAFFINITY(203, 122),
  SCHED_GETAFFINITY(204, 123),
  IO_GETEVENTS(208, 4),
  GETDENTS(217, 61),
  RESTART_SYSCALL(219, 128),
  SEMTIMEDOP(220, 192),
  CLOCK_GETTIME(228, 113),
  CLOCK_NANOSLEEP(230, 115),
  EPOLL_WAIT(232, -1),
  TGKILL(234, 131),
  WAITID(247, 95),
  OPENAT(257, 56),
  MKDIRAT(258, 34),
  FSTATAT(262, 79),
  UNLINKAT(263, 35),
  RENAMEAT(264, 38),
  FACCESSAT(269, 48),
  PSELECT(270, 72),
  PPOLL(271, 73),
  SPLICE(275, 76),
  SYNC_FILE_RANGE(277, 84),
  EPOLL_PWAIT(281, 22),
  FALLOCATE(285, 47),
  ACCEPT4(288, 242),
  EVENTFD(290, 19),
  PIPE2(293, 59),
  PREADV(295, 69),
  PWRITEV(296, 70),
  PERF_EVENT_OPEN(298, 241),
  RECVMMSG(299, 243),
  PRLIMIT(302, 261),
  SYNCFS(306, 267),
  SENDMMSG(307, 269),
  PROCESS_VM_READV(310, 270),
  SCHED_SETATTR(314, 274),
  SCHED_GETATTR(315, 275),
  RENAMEAT2(316, 276),
  MEMFD_CREATE(319, 279),
  BPF(321, 280),
  COPY_FILE_RANGE(326, 285),
  PREADV2(327, 286),
  PWRITEV2(328, 287),
  STATX(332, 291),
  IO_URING_ENTER(426, 426),
  FSOPEN(430, 430),
  FSCONFIG(431, 431),
  FSMOUNT(432, 432),
  PIDFD_OPEN(434, 434),
  CLONE3(435, 435),
  CLOSE_RANGE(436, 436),
  EPOLL_PWAIT2(441, 441),
  FUTEX_WAITV(449, 449),
  FUTEX_WAIT(455, 455);

  private static final int MAX_ERRNO = 4095;

  private final int x86Number;
  private final int armNumber;

  Syscall(int x86Number, int armNumber) {
    this.x86Number = x86Number;
    this.armNumber = armNumber;
  }

  /**
   * Makes the call, again if a signal interrupted it, and returns its result.
   *
   * @param operation what a failure's message starts with, such as {@code "FILE: cannot open"}
   * @throws SystemCallException if the call fails
   */
  public long call(String operation, long... arguments) {
    long result = attempt(arguments);
    while (result == -Errno.EINTR.number()) {
      result = attempt(arguments);
    }
    if (failed(result)) {
      throw new SystemCallException(operation, (int) -result);
    }
    return result;
  }

  /** Makes the call once, and returns its result or, as the kernel does, the negated errno. */
  public long attempt(long... arguments) {
    return Libc.syscall(number(), arguments);
  }

  /** Null for one that is not listed. */
  public static @Nullable Syscall of(long number) {
    return number < 0 ? null : Numbers.CALLS.get(number);
  }

  int number() {
    return Host.architecture().choose(x86Number, armNumber);
  }

  /** Whether a result of {@link #attempt} is a negated errno. */
  public static boolean failed(long result) {
    return result < 0 && result >= -MAX_ERRNO;
  }

  private static final class Numbers {
    static final Map<Long, Syscall> CALLS = new HashMap<>();

    static {
      for (Syscall call : values()) {
        CALLS.put((long) call.number(), call);
      }
    }
  }
}

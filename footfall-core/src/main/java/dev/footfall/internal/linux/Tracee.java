package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A thread that the calling thread traces with ptrace. Only the thread that seized it may use it.
 *
 * <p>If the tracing thread ends, however it ends, the kernel lets the tracee go. A signal that the
 * tracee had stopped for is then still delivered, unless {@link #dropSignal} was called.
 */
public final class Tracee {
  /**
   * Why a tracee is stopped.
   *
   * @param signal the one that it is about to receive, or 0 if it stopped for another reason
   * @param isNotice whether that reason is a SIGCONT for its process, or {@link #interrupt}
   */
  public record Stop(int signal, boolean isNotice) {}

  private static final int POKEUSER = 6;
  private static final int CONTINUE = 7;
  private static final int DETACH = 17;
  private static final int GETSIGINFO = 0x4202;
  private static final int GETREGSET = 0x4204;
  private static final int SEIZE = 0x4206;
  private static final int INTERRUPT = 0x4207;

  private static final int GENERAL_SET = 1;
  private static final int FXSAVE_SET = 2;
  private static final int XSAVE_SET = 0x202;

  /** Covers the XSAVE area up to the end of AVX-512's state. The kernel cuts it to fit. */
  private static final int MAX_SET_SIZE = 2688;

  private static final int P_PID = 1;
  private static final int WNOHANG = 1;
  private static final int WSTOPPED = 2;
  private static final int WEXITED = 4;
  private static final int WNOWAIT = 0x0100_0000;
  private static final int WALL = 0x4000_0000;

  private static final int SIGINFO_SIZE = 128;
  private static final int SI_CODE = 8;
  private static final int SI_PID = 16;
  private static final int SI_STATUS = 24;
  private static final int SI_FD = 24;
  private static final int CLD_TRAPPED = 4;
  private static final int MAX_SIGNAL = 0xff;

  /**
   * PTRACE_EVENT_STOP with SIGTRAP. For a group-stop, it comes with the signal that caused that.
   */
  private static final int NOTICE = 0x8005;

  private final int tid;

  private Tracee(int tid) {
    this.tid = tid;
  }

  /**
   * Starts to trace a thread, which does not notice.
   *
   * @throws SystemCallException if it is gone, is already traced, or may not be traced
   */
  public static Tracee seize(int tid) {
    Syscall.PTRACE.call("thread " + tid + ": cannot trace it", SEIZE, tid);
    return new Tracee(tid);
  }

  /** Asks it to stop. A system call that it is in ends as it would for a signal. */
  public void interrupt() {
    request(INTERRUPT, 0, 0);
  }

  /**
   * Its stop, or null if it is running.
   *
   * @throws ProcessGoneException if it has exited; it stays a zombie until the tracer ends
   */
  public @Nullable Stop currentStop() {
    return lookForStop(WNOHANG | WNOWAIT);
  }

  /** As {@link #currentStop}, but waits. */
  public Stop awaitStop() {
    Stop stop = lookForStop(WNOWAIT);
    if (stop == null) {
      throw new ProcessGoneException(tid);
    }
    return stop;
  }

  /** Whether the signal that it stopped for was sent by our {@code O_ASYNC} descriptor. */
  public boolean isSignalledBy(Descriptor descriptor) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(SIGINFO_SIZE, Long.BYTES);
      request(GETSIGINFO, 0, info.address());
      int code = info.get(JAVA_INT, SI_CODE);
      return code > 0 && code < Byte.MAX_VALUE && info.get(JAVA_INT, SI_FD) == descriptor.number();
    }
  }

  /** The words of its {@code user_regs_struct}. */
  public long[] generalRegisters() {
    return registerSet(GENERAL_SET);
  }

  /** The words of its XSAVE area on x86, or of its FXSAVE area if the processor has no other. */
  public long[] extendedRegisters() {
    try {
      return registerSet(XSAVE_SET);
    } catch (SystemCallException e) {
      return registerSet(FXSAVE_SET);
    }
  }

  public void setGeneralRegister(int word, long value) {
    request(POKEUSER, (long) word * Long.BYTES, value);
  }

  /** Sees to it that the signal it stopped for is not delivered even if the tracer is killed. */
  public void dropSignal() {
    lookForStop(WNOHANG);
  }

  /** Lets a stopped tracee run on, still traced, and delivers {@code signal} unless that is 0. */
  public void resume(int signal) {
    request(CONTINUE, 0, signal);
  }

  /** Lets a stopped tracee go, and delivers {@code signal} to it unless that is 0. */
  public void detach(int signal) {
    request(DETACH, 0, signal);
  }

  private @Nullable Stop lookForStop(int options) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(SIGINFO_SIZE, Long.BYTES);
      // An exit is never consumed, since its status is for the process's parent.
      int flags = options | WSTOPPED | WALL | ((options & WNOWAIT) == 0 ? 0 : WEXITED);
      Syscall.WAITID.call("cannot wait for a traced thread", P_PID, tid, info.address(), flags);
      if (info.get(JAVA_INT, SI_PID) == 0) {
        return null;
      } else if (info.get(JAVA_INT, SI_CODE) != CLD_TRAPPED) {
        throw new ProcessGoneException(tid);
      }
      int status = info.get(JAVA_INT, SI_STATUS);
      return new Stop(status > MAX_SIGNAL ? 0 : status, status == NOTICE);
    }
  }

  private long[] registerSet(int set) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocate(MAX_SET_SIZE, Long.BYTES);
      MemorySegment vector = arena.allocateFrom(JAVA_LONG, words.address(), MAX_SET_SIZE);
      request(GETREGSET, set, vector.address());
      long size = vector.getAtIndex(JAVA_LONG, 1);
      return words.asSlice(0, size - size % Long.BYTES).toArray(JAVA_LONG);
    }
  }

  private void request(int request, long address, long data) {
    Syscall.PTRACE.call("ptrace", request, tid, address, data);
  }
}

package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A new process that waits just before its exec. It ends by itself if we do. Unlike a {@code
 * ProcessBuilder} it can pass on descriptors, ignored signals and bytes that are no text, and the
 * JDK does not wait for it, so it may be traced.
 */
public final class Spawn implements AutoCloseable {
  /**
   * Everything that the program starts with. Each character of a string stands for one byte.
   *
   * @param arguments the first is the name that the program sees as its own
   * @param environment {@code NAME=VALUE} entries
   * @param descriptors those of ours that it keeps
   * @param outputToError whether its standard output is our standard error
   * @param openFileLimit the soft limit, where it is not ours
   */
  public record Start(
      String program,
      List<String> arguments,
      List<String> environment,
      Set<Integer> descriptors,
      boolean outputToError,
      SignalState signals,
      OptionalLong openFileLimit) {}

  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;
  private static final int F_DUPFD = 0;
  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final long LAST_DESCRIPTOR = 0xffffffffL;

  private final String name;
  private final Arena arena = Arena.ofAuto();
  private final SyscallScript script = new SyscallScript(arena);
  private final long oneByte = arena.allocate(1).address();

  /** A byte on it lets the process go on. Its other end closes with the exec. */
  private final Descriptor gate;

  private final int pid;

  /** {@code name} is for messages. */
  public Spawn(String name, Start start) {
    this.name = name;
    MemorySegment ends = arena.allocate(JAVA_INT, 2);
    int type = SOCK_STREAM | Descriptor.O_CLOEXEC;
    Syscall.SOCKETPAIR.call(name + ": cannot run", AF_UNIX, type, 0, ends.address());
    gate = new Descriptor(name, ends.getAtIndex(JAVA_INT, 0));
    try (Descriptor otherEnd = new Descriptor(name, ends.getAtIndex(JAVA_INT, 1))) {
      writeScript(start, otherEnd.number());
      pid = SignalState.whileBlocked(() -> script.start(name));
    } catch (RuntimeException e) {
      gate.close();
      throw e;
    }
  }

  /** The numbers of this process's descriptors. One of them was the listing's own. */
  public static List<Integer> openDescriptors() {
    return Tasks.numbersIn("/proc/self/fd");
  }

  public int pid() {
    return pid;
  }

  /**
   * Lets it run the program, and returns once it does, or has been killed.
   *
   * @throws SystemCallException if the program cannot be run
   */
  public void release() {
    Syscall.WRITE.attempt(gate.number(), oneByte, 1);
    long result;
    do {
      result = Syscall.READ.attempt(gate.number(), oneByte, 1);
    } while (result == -Errno.EINTR.number());
    if (Syscall.failed(script.lastResult())) {
      throw new SystemCallException(name + ": cannot run", (int) -script.lastResult());
    }
  }

  /** A process that has not been released ends. Keep this object until it has. */
  @Override
  public void close() {
    gate.close();
  }

  private void writeScript(Start start, int otherEnd) {
    start.signals().establish(script, arena);
    SortedSet<Integer> kept = new TreeSet<>(start.descriptors());
    kept.add(otherEnd);
    closeAllBut(kept);
    if (start.outputToError()) {
      script.attempt(Syscall.CLOSE, STANDARD_OUTPUT);
      script.attempt(Syscall.FCNTL, STANDARD_ERROR, F_DUPFD, STANDARD_OUTPUT);
    }
    ResourceLimit.OPEN_FILES.establish(start.openFileLimit(), script, arena);
    ResourceLimit.LOCKED_MEMORY.establish(OptionalLong.empty(), script, arena);
    script.require(1, Syscall.READ, otherEnd, oneByte, 1);
    long program = string(start.program());
    script.require(
        0, Syscall.EXECVE, program, strings(start.arguments()), strings(start.environment()));
  }

  /** Ranges also catch what other threads open meanwhile, but Linux has them only since 5.9. */
  private void closeAllBut(SortedSet<Integer> kept) {
    long first = 0;
    for (int descriptor : kept) {
      if (descriptor > first) {
        script.attempt(Syscall.CLOSE_RANGE, first, descriptor - 1L);
      }
      first = descriptor + 1L;
    }
    script.attempt(Syscall.CLOSE_RANGE, first, LAST_DESCRIPTOR);
    for (int descriptor : openDescriptors()) {
      if (!kept.contains(descriptor)) {
        script.attempt(Syscall.CLOSE, descriptor);
      }
    }
  }

  private long strings(List<String> strings) {
    long[] pointers = new long[strings.size() + 1];
    for (int i = 0; i < strings.size(); i++) {
      pointers[i] = string(strings.get(i));
    }
    return arena.allocateFrom(JAVA_LONG, pointers).address();
  }

  private long string(String string) {
    return arena.allocateFrom(string, ISO_8859_1).address();
  }
}

package dev.footfall.internal.isa.x86;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.internal.linux.MemoryCopier;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.linux.Tracee;
import dev.footfall.testing.Detached;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;

/** A program that the real processor runs one instruction at a time. */
final class SteppedProgram implements PageSource, AutoCloseable {
  static final int SIGTRAP = 5;
  private static final int SINGLESTEP = 9;
  private static final int SETREGSET = 0x4205;
  private static final int GENERAL_SET = 1;
  private static final int XSAVE_SET = 0x202;

  private final Detached process;
  private final Tracee tracee;
  private final MemoryCopier pages = new MemoryCopier();

  /** Stops the program once it is past its start. */
  SteppedProgram(Object... command) {
    // The kernel writes the current CPU into a registered thread's memory.
    process = Detached.start("env", "GLIBC_TUNABLES=glibc.pthread.rseq=0", List.of(command));
    process.awaitCpuTime(Duration.ofMillis(30));
    tracee = Tracee.seize(process.pid());
    tracee.interrupt();
    tracee.awaitStop();
  }

  int pid() {
    return process.pid();
  }

  long[] general() {
    return tracee.generalRegisters();
  }

  long[] extended() {
    return tracee.extendedRegisters();
  }

  SavedRegisters registers() {
    return new SavedRegisters(general(), extended());
  }

  /** Returns false if the kernel wants a larger XSAVE area than the interpreter reads. */
  boolean setRegisters(long[] general, long[] extended) {
    return set(GENERAL_SET, general) && set(XSAVE_SET, extended);
  }

  /** Returns the signal that the instruction raised. */
  int step() {
    Syscall.PTRACE.call("cannot step", SINGLESTEP, pid(), 0, 0);
    return tracee.awaitStop().signal();
  }

  @Override
  public boolean copyPage(long address, long[] words) {
    return pages.copy(pid(), address, words);
  }

  @Override
  public void close() {
    tracee.detach(0);
    process.close();
  }

  private boolean set(int set, long[] words) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_LONG, words).address();
      long vector = arena.allocateFrom(JAVA_LONG, address, 8L * words.length).address();
      return Syscall.PTRACE.attempt(SETREGSET, pid(), set, vector) == 0;
    }
  }
}

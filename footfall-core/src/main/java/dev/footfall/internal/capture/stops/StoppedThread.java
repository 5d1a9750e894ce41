package dev.footfall.internal.capture.stops;

import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.MemoryCopier;
import dev.footfall.internal.linux.Tracee;
import java.util.Arrays;

/** A thread that is stopped in user mode. The other threads of its process run on. */
public final class StoppedThread {
  /** Where x86-64's {@code user_regs_struct} has each register of a sample. */
  private static final int[] X86_SAMPLED = {
    10, 5, 11, 12, 13, 14, 4, 19, 16, 18, 17, 20, 9, 8, 7, 6, 3, 2, 1, 0
  };

  private static final int AARCH64_SP = 31;
  private static final int AARCH64_PC = 32;

  private final int pid;
  private final int tid;
  private final long time = System.nanoTime();
  private final long period;
  private final Hold hold;
  private final MemoryCopier memory;

  StoppedThread(int pid, int tid, long period, Hold hold, MemoryCopier memory) {
    this.pid = pid;
    this.tid = tid;
    this.period = period;
    this.hold = hold;
    this.memory = memory;
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  /** A moment of the stop, by the monotonic clock. */
  public long time() {
    return time;
  }

  /** The nanoseconds of CPU time, in user and kernel mode, that this stop stands for. */
  public long period() {
    return period;
  }

  /** The words of {@code user_regs_struct}. */
  public long[] registers() {
    return hold.registers;
  }

  /** Whether its program has 64 bits. The registers of another are laid out differently. */
  public boolean is64Bit() {
    return isX86() ? SavedRegisters.isLongMode(registers()) : registers().length > AARCH64_PC;
  }

  public long stackPointer() {
    return registers()[isX86() ? SavedRegisters.RSP : AARCH64_SP];
  }

  public long instruction() {
    return registers()[isX86() ? SavedRegisters.RIP : AARCH64_PC];
  }

  /** The registers that the kernel samples for unwinding, in its order. */
  public long[] sampledRegisters() {
    return inOrderOfSamples(registers());
  }

  /** As {@link #sampledRegisters}, of any {@code user_regs_struct}. */
  public static long[] inOrderOfSamples(long[] registers) {
    if (!isX86()) {
      return Arrays.copyOf(registers, AARCH64_PC + 1);
    }
    long[] sampled = new long[X86_SAMPLED.length];
    for (int i = 0; i < sampled.length; i++) {
      sampled[i] = registers[X86_SAMPLED[i]];
    }
    return sampled;
  }

  private static boolean isX86() {
    return Host.architecture() == Host.Architecture.X86_64;
  }

  /** Whether it was in the kernel when it was due. Such stops cluster just after system calls. */
  public boolean wasDelayed() {
    return hold.wasDelayed;
  }

  /** See {@link Tracee#extendedRegisters}. Only during the visit. */
  public long[] extendedRegisters() {
    return hold.tracee.extendedRegisters();
  }

  /** Copies memory of the process, and returns how many bytes there were. */
  public int read(long address, byte[] target, int at, int length) {
    return memory.copy(tid, address, target, at, length);
  }

  /** Fills {@code words} from the process, and returns false if they are not all there. */
  public boolean read(long address, long[] words) {
    return memory.copy(tid, address, words);
  }
}

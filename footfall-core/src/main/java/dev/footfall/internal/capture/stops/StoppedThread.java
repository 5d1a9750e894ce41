package dev.footfall.internal.capture.stops;

import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.MemoryCopier;
import dev.footfall.internal.linux.Tracee;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A thread that is stopped in user mode. The other threads of its process run on. */
public final class StoppedThread {
  /**
   * A processor's {@code user_regs_struct}.
   *
   * @param sampled where it has each register of a sample
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Layout(int sp, int pc, int[] sampled, Predicate<long[]> is64Bit) {}

  private static final Layout X86_64 =
      new Layout(
          SavedRegisters.RSP,
          SavedRegisters.RIP,
          new int[] {10, 5, 11, 12, 13, 14, 4, 19, 16, 18, 17, 20, 9, 8, 7, 6, 3, 2, 1, 0},
          SavedRegisters::isLongMode);
  private static final Layout AARCH64 =
      new Layout(31, 32, IntStream.rangeClosed(0, 32).toArray(), words -> words.length > 32);
  private static final Layout LAYOUT = Host.architecture().choose(X86_64, AARCH64);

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
    return LAYOUT.is64Bit.test(registers());
  }

  public long stackPointer() {
    return registers()[LAYOUT.sp];
  }

  public long instruction() {
    return registers()[LAYOUT.pc];
  }

  /** The registers that the kernel samples for unwinding, in its order. */
  public long[] sampledRegisters() {
    return inOrderOfSamples(registers());
  }

  /** As {@link #sampledRegisters}, of any {@code user_regs_struct}. */
  public static long[] inOrderOfSamples(long[] registers) {
    long[] sampled = new long[LAYOUT.sampled.length];
    for (int i = 0; i < sampled.length; i++) {
      sampled[i] = registers[LAYOUT.sampled[i]];
    }
    return sampled;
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

package dev.footfall.internal.unwind;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.perfdata.Sample;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registers of a processor, as DWARF and the kernel number them. */
public enum Abi {
  X86_64(ElfFile.X86_64, 6, 7, 16, 16),
  AARCH64(ElfFile.AARCH64, 29, 31, 30, 32);

  /** The kernel's number of each of DWARF's rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8.., rip. */
  private static final byte[] X86_KERNEL_NUMBERS = {
    0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8
  };

  private static final byte[] X86_DWARF_NUMBERS = {
    0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15
  };

  private static final int X86_RDI = 5;

  /** The general registers and the flags, as perf takes them. */
  private static final long X86_SAMPLED = 0xff0fffL;

  private static final long AARCH64_SAMPLED = (1L << 33) - 1;

  /** The bits above these hold a return address's signature. */
  private static final long AARCH64_ADDRESS_BITS = (1L << 48) - 1;

  final int elfMachine;
  final int fp;
  final int sp;
  final int returnAddress;
  final int pc;

  Abi(int elfMachine, int fp, int sp, int returnAddress, int pc) {
    this.elfMachine = elfMachine;
    this.fp = fp;
    this.sp = sp;
    this.returnAddress = returnAddress;
    this.pc = pc;
  }

  /** By the name that {@code uname -m} prints. Null for a processor that is not supported. */
  public static @Nullable Abi named(String machine) {
    return switch (machine) {
      case "x86_64", "amd64" -> X86_64;
      case "aarch64", "arm64" -> AARCH64;
      default -> null;
    };
  }

  /** For a recording that does not name its processor: by the registers that it samples. */
  public static @Nullable Abi sampling(long registerMask) {
    for (Abi abi : values()) {
      if (registerMask == abi.sampledRegisters()) {
        return abi;
      }
    }
    return null;
  }

  /** The {@code sample_regs_user} that unwinding needs. */
  public long sampledRegisters() {
    return this == X86_64 ? X86_SAMPLED : AARCH64_SAMPLED;
  }

  /** Of a sample that has user registers. */
  public long stackPointerOf(Sample sample) {
    return sample.userRegister(kernelNumber(sp));
  }

  /** Of a sample that has user registers. */
  public long instructionOf(Sample sample) {
    return sample.userRegister(kernelNumber(pc));
  }

  /** The {@link #sampledRegisters} in a sample's order, of which only a few are known. */
  public long[] registersWithOnly(long stackPointer, long instruction, long firstArgument) {
    long[] values = new long[Long.bitCount(sampledRegisters())];
    Arrays.fill(values, StackFrame.UNKNOWN);
    // No register below these is left out of a sample.
    values[this == X86_64 ? X86_RDI : 0] = firstArgument; // vfork keeps its return address there
    values[kernelNumber(sp)] = stackPointer;
    values[kernelNumber(pc)] = instruction;
    return values;
  }

  /** Those that a function has again when a call returns, by DWARF's numbers. */
  List<Integer> preservedRegisters() {
    return this == X86_64
        ? List.of(3, 6, 12, 13, 14, 15)
        : List.of(19, 20, 21, 22, 23, 24, 25, 26, 27, 28);
  }

  /** The bit of a sample's register mask for the link register, or 0 if there is none. */
  public long linkMask() {
    return returnAddress == pc ? 0 : 1L << kernelNumber(returnAddress);
  }

  /** 0 where there is none, or the sample lacks it. */
  public long linkRegisterOf(Sample sample) {
    return linkMask() == 0 ? 0 : withoutSignature(sample.userRegister(kernelNumber(returnAddress)));
  }

  BareCode newBareCode() {
    return this == X86_64 ? new X86BareCode() : new Aarch64BareCode();
  }

  RegisterSearch newRegisterSearch(SiteCache sites) {
    return this == X86_64 ? new X86RegisterSearch(sites) : new Aarch64RegisterSearch(sites);
  }

  /** Whether a frame record is the last thing in its frame, and so tells the caller's sp. */
  boolean endsFramesWithRecord() {
    return this == X86_64;
  }

  /** DWARF's number of a general register, from the one that instructions encode. */
  public int dwarfNumber(int encoded) {
    return this == X86_64 ? X86_DWARF_NUMBERS[encoded] : encoded;
  }

  int kernelNumber(int register) {
    return this == X86_64 ? X86_KERNEL_NUMBERS[register] : register;
  }

  /** A return address without what pointer authentication has added to it. */
  public long withoutSignature(long address) {
    return this == X86_64 || address == StackFrame.UNKNOWN
        ? address
        : address & AARCH64_ADDRESS_BITS;
  }
}

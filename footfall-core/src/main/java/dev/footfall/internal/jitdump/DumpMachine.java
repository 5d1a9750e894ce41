package dev.footfall.internal.jitdump;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.isa.Isa;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The processor that a dump's code is for. perf names it by ELF's number, OProfile by BFD's name.
 *
 * @param machine ELF's {@code e_machine}, or 0 if unknown
 * @param wordSize 4 or 8 bytes
 */
public record DumpMachine(int machine, int wordSize) {
  public static final DumpMachine UNKNOWN = new DumpMachine(0, Long.BYTES);

  private static final int MIPS = 8;
  private static final int POWERPC = 20;
  private static final int POWERPC_64 = 21;
  private static final int S390 = 22;

  /** BFD's names for a processor's little-endian and big-endian files. */
  private record Known(DumpMachine target, String little, String big) {
    Known(int machine, int wordSize, String little, String big) {
      this(new DumpMachine(machine, wordSize), little, big);
    }
  }

  private static final List<Known> KNOWN =
      List.of(
          new Known(ElfFile.X86_64, 8, "elf64-x86-64", "elf64-x86-64"),
          new Known(ElfFile.X86_64, 4, "elf32-x86-64", "elf32-x86-64"),
          new Known(ElfFile.I386, 4, "elf32-i386", "elf32-i386"),
          new Known(ElfFile.AARCH64, 8, "elf64-littleaarch64", "elf64-bigaarch64"),
          new Known(ElfFile.ARM, 4, "elf32-littlearm", "elf32-bigarm"),
          new Known(ElfFile.RISCV, 8, "elf64-littleriscv", "elf64-bigriscv"),
          new Known(POWERPC, 4, "elf32-powerpcle", "elf32-powerpc"),
          new Known(POWERPC_64, 8, "elf64-powerpcle", "elf64-powerpc"),
          new Known(S390, 8, "elf64-s390", "elf64-s390"),
          new Known(S390, 4, "elf32-s390", "elf32-s390"),
          new Known(MIPS, 8, "elf64-tradlittlemips", "elf64-tradbigmips"),
          new Known(MIPS, 4, "elf32-tradlittlemips", "elf32-tradbigmips"));

  /** The processor that this JVM runs on, or {@link #UNKNOWN}. */
  public static DumpMachine host() {
    Isa isa = Isa.ofHost();
    return isa == null ? UNKNOWN : ofMachine(isa == Isa.AARCH64 ? ElfFile.AARCH64 : ElfFile.X86_64);
  }

  static DumpMachine ofMachine(int machine) {
    for (Known known : KNOWN) {
      if (known.target.machine == machine) {
        return known.target;
      }
    }
    return new DumpMachine(machine, Long.BYTES);
  }

  static DumpMachine ofBfdName(String name) {
    for (Known known : KNOWN) {
      if (known.little.equals(name) || known.big.equals(name)) {
        return known.target;
      }
    }
    return new DumpMachine(0, name.startsWith("elf32") ? Integer.BYTES : Long.BYTES);
  }

  /** For example {@code elf64-x86-64}. */
  public String bfdName(ByteOrder order) {
    boolean big = order.equals(ByteOrder.BIG_ENDIAN);
    for (Known known : KNOWN) {
      if (known.target.machine == machine && known.target.wordSize == wordSize) {
        return big ? known.big : known.little;
      }
    }
    return "elf" + wordSize * Byte.SIZE + (big ? "-big" : "-little");
  }
}

package dev.footfall.internal.isa;

import dev.footfall.inspect.Syntax;
import dev.footfall.internal.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/** An instruction set in one of its modes. */
public enum Isa {
  X86_16,
  X86_32,
  X86_64,
  AARCH64;

  /** No instruction of any of these sets has more bytes. */
  public static final int MAX_INSTRUCTION_LENGTH = 15;

  /** The set that an ELF {@code e_machine} names, or null for one that is not decoded here. */
  public static @Nullable Isa ofElfMachine(int machine) {
    return switch (machine) {
      case ElfFile.I386 -> X86_32;
      case ElfFile.X86_64 -> X86_64;
      case ElfFile.AARCH64 -> AARCH64;
      default -> null;
    };
  }

  /** The set that this JVM runs on, or null for one that is not decoded here. */
  public static @Nullable Isa ofHost() {
    return named(System.getProperty("os.arch"));
  }

  /** The set that {@code uname -m} or Java calls so, or null for one that is not decoded here. */
  public static @Nullable Isa named(String architecture) {
    return switch (architecture) {
      case "i386", "i686" -> X86_32;
      case "amd64", "x86_64" -> X86_64;
      case "aarch64", "arm64" -> AARCH64;
      default -> null;
    };
  }

  /** The size of an address in bytes. */
  public int pointerSize() {
    return switch (this) {
      case X86_16 -> Short.BYTES;
      case X86_32 -> Integer.BYTES;
      case X86_64, AARCH64 -> Long.BYTES;
    };
  }

  public InstructionDecoder newDecoder() {
    return this == AARCH64 ? new Aarch64Decoder() : new X86Decoder(this);
  }

  /** AArch64 has one syntax, and ignores the one given. */
  public InstructionPrinter newPrinter(Syntax syntax) {
    return this == AARCH64 ? new Aarch64Printer() : new X86Printer(this, syntax);
  }
}

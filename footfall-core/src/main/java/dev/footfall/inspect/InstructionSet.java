package dev.footfall.inspect;

/** The instruction sets that plain bytes can be decoded as. More may be added. */
public enum InstructionSet {
  /** x86 in 32-bit mode. */
  X86_32,
  /** x86 in 64-bit mode. */
  X86_64,
  /** 64-bit Arm. Instructions have their text only where libLLVM is installed. */
  AARCH64
}

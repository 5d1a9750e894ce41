package dev.footfall.internal.isa;

/** How x86 instructions are spelt. */
public enum Syntax {
  INTEL,
  ATT
}

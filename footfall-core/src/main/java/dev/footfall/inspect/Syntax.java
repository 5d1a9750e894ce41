package dev.footfall.inspect;

/** How x86 instructions are spelt. */
public enum Syntax {
  /** For example {@code mov rax, qword ptr [rdi+8]}. */
  INTEL,
  /** For example {@code mov 8(%rdi), %rax}. */
  ATT
}

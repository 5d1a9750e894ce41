package dev.footfall.internal.model;

/** Where a piece of code came from. */
public enum CodeKind {
  NATIVE,
  KERNEL,
  JIT
}

package dev.footfall.internal.runtime.named;

/** The memory of a process: live while recording, or saved in a test. */
@FunctionalInterface
public interface Memory {
  /** Reads up to the first byte that is not there, and returns how many came before it. */
  int read(long address, byte[] target, int at, int length);
}

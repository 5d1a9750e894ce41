package dev.footfall.internal.linux;

/** The memory of a process: live while recording, or saved in a test. */
@FunctionalInterface
public interface RemoteMemory {
  /** Reads up to the first byte that is not there, and returns how many came before it. */
  int read(long address, byte[] target, int at, int length);
}

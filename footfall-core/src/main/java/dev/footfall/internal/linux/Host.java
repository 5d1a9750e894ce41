package dev.footfall.internal.linux;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** The machine, process and thread that this code runs in. */
public final class Host {
  /** The processors whose system calls are known. */
  public enum Architecture {
    X86_64,
    AARCH64;

    /** The one of two facts that holds here. A new processor adds a parameter, for every use. */
    public <T> T choose(T onX86, T onAarch64) {
      return this == X86_64 ? onX86 : onAarch64;
    }

    /** As {@code uname -m} prints it. */
    public String machine() {
      return choose("x86_64", "aarch64");
    }

    /** Whether the recorder can interpret its code, to record branches without hardware. */
    public boolean canEmulateBranches() {
      return this == X86_64;
    }

    /** Whether a stopped thread's registers tell the system call that it is in. */
    public boolean showsCallAtStop() {
      return this == X86_64;
    }
  }

  private static final String SYSTEM = System.getProperty("os.name");
  private static final String PROCESSOR = System.getProperty("os.arch");
  private static final @Nullable Architecture ARCHITECTURE = detect();

  /** The key of the page size in the auxiliary vector. */
  private static final int AT_PAGESZ = 6;

  private Host() {}

  /** Fails with a message for the user on anything but Linux on a known processor. */
  public static Architecture architecture() {
    if (ARCHITECTURE == null) {
      throw new FootfallException(
          "this needs Linux on x86-64 or AArch64, not " + SYSTEM + " on " + PROCESSOR);
    }
    return ARCHITECTURE;
  }

  public static int pageSize() {
    byte[] vector = KernelFiles.bytes("/proc/self/auxv");
    Bytes pairs = vector == null ? Bytes.EMPTY : Bytes.of("auxv", vector);
    for (long at = 0; pairs.contains(at, 2 * Long.BYTES); at += 2 * Long.BYTES) {
      if (pairs.u64(at) == AT_PAGESZ) {
        return (int) pairs.u64(at + Long.BYTES);
      }
    }
    throw new FootfallException("/proc/self/auxv: cannot be read; is /proc mounted?");
  }

  public static int processId() {
    return (int) ProcessHandle.current().pid();
  }

  /** The kernel's id of the calling thread, which for a virtual thread is its carrier's. */
  public static int threadId() {
    return (int) Syscall.GETTID.attempt();
  }

  private static @Nullable Architecture detect() {
    if (!SYSTEM.equals("Linux")) {
      return null;
    }
    return switch (PROCESSOR) {
      case "amd64", "x86_64" -> Architecture.X86_64;
      case "aarch64" -> Architecture.AARCH64;
      default -> null;
    };
  }
}

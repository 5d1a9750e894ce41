package dev.footfall.internal.model.code;

import dev.footfall.internal.diagnostics.Text;
import org.jspecify.annotations.Nullable;

/**
 * A function that can be disassembled.
 *
 * @param name demangled, without parameters
 * @param signature demangled in full, or a Java method with its descriptor
 * @param symbol as its file or JIT spells it
 * @param file the file that it lies in, or a description of where it came from
 * @param compilation null unless it is a method in a running JVM
 */
public record FunctionInfo(
    String name,
    String signature,
    String symbol,
    long address,
    long size,
    String file,
    @Nullable Compiled compilation) {
  /**
   * One compiled version of a Java method.
   *
   * @param tier 1 to 3 for C1, 4 for C2, and 0 for the wrapper of a native method
   * @param live whether new calls still come here
   * @param osr whether it is entered in the middle, to take over a running loop
   */
  public record Compiled(int id, int tier, boolean live, boolean osr) {
    /** For example {@code tier 4, OSR}. */
    public String describe() {
      return "tier " + tier + (osr ? ", OSR" : "") + (live ? "" : ", not entrant");
    }
  }

  /** Enough to tell it from others of its name. */
  public String describe() {
    return signature
        + " at "
        + Text.hex(address)
        + (compilation == null ? "" : " (" + compilation.describe() + ")");
  }
}

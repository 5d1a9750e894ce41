package dev.footfall.jit;

import dev.footfall.internal.bytes.ChangedFiles;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.JitFunction;

/** One compilation of a function, at one address. Immutable. */
public final class GeneratedFunction {
  private final JitFunction function;
  private final long address;

  GeneratedFunction(JitFunction function, long address) {
    this.function = function;
    this.address = address;
  }

  /** As the JIT spelled it. */
  public String name() {
    return function.name();
  }

  /** The address of its first byte. */
  public long address() {
    return address;
  }

  /** Its size in bytes. */
  public long size() {
    return function.size();
  }

  /** A copy of its code; empty if the JIT left that out. */
  public byte[] bytes() {
    return ChangedFiles.guard(() -> function.code().toArray(0, function.code().size()));
  }

  /** Its name and address, for people. */
  @Override
  public String toString() {
    return name() + " at " + Text.hex(address);
  }
}

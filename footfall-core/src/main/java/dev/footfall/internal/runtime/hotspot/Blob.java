package dev.footfall.internal.runtime.hotspot;

import org.jspecify.annotations.Nullable;

/**
 * One entry of the code cache: a compiled method, or code that the JVM generated for itself.
 *
 * @param name {@code pkg.Class.method}, or the JVM's name for its own code
 * @param start the address of the first instruction
 * @param size the bytes of code, with a compiled method's stubs
 * @param frameSize the bytes that a finished frame takes, return address included; 0 if not fixed
 * @param compilation null for the JVM's own code
 */
public record Blob(
    String name, long start, int size, int frameSize, @Nullable Compilation compilation) {
  public long end() {
    return start + size;
  }

  public boolean contains(long address) {
    return address >= start && address < end();
  }

  /** Whether it is the interpreter or a collection of shared stubs, which are never freed. */
  public boolean holdsRoutines() {
    return compilation == null
        && (name.equals(BlobCode.INTERPRETER)
            || name.startsWith("StubRoutines")
            || name.equals("MethodHandles adapters"));
  }

  /** Whether both are one piece of code, perhaps in different states, and not a reused address. */
  public boolean isSameCode(Blob other) {
    return start == other.start
        && size == other.size
        && compileId() == other.compileId()
        && name.equals(other.name);
  }

  private int compileId() {
    return compilation == null ? 0 : compilation.id();
  }
}

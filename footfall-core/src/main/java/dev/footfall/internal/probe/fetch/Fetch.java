package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.diagnostics.Text;
import org.jspecify.annotations.Nullable;

/**
 * A value in the kernel's fetch syntax, plus a constant. The kernel adds only on the way to memory,
 * so an addend that is left at the end is added when a hit is read.
 *
 * @param base such as {@code %di} or {@code +8(%sp)}; empty for a constant
 * @param index null unless the value lies that far into the memory that {@code base} reads
 */
public record Fetch(String base, long addend, @Nullable Index index) {
  /** A register times a number of bytes, which the kernel cannot add to an address. */
  public record Index(Fetch register, int scale) {}

  private Fetch(String base, long addend) {
    this(base, addend, null);
  }

  /** Stands for the place at which the file's offset 0 would be, seen from the probed code. */
  private static final String FILE = "@+";

  public static Fetch of(String kernelSyntax) {
    return new Fetch(kernelSyntax, 0);
  }

  public static Fetch constant(long value) {
    return new Fetch("", value);
  }

  /** An address in the probed file, of which only {@link #load} gives a value. */
  static Fetch inFile(long distance) {
    return new Fetch(FILE, distance);
  }

  public Fetch plus(long more) {
    return new Fetch(base, addend + more, index);
  }

  /** The memory at this address. */
  public Fetch load() {
    if (index != null) {
      throw new Unavailable(
          "is a pointer behind an index register, which the kernel cannot follow");
    }
    if (isConstant() || isInFile()) {
      return of((isConstant() ? "@" : FILE) + Text.hex(addend));
    }
    return of((addend < 0 ? "" : "+") + addend + "(" + base + ")");
  }

  /** The memory at this address plus an index. */
  Fetch loadAt(Index at) {
    return new Fetch(load().base, 0, at);
  }

  public boolean isConstant() {
    return base.isEmpty();
  }

  boolean isInFile() {
    return base.equals(FILE);
  }

  public String kernelSyntax() {
    return isConstant() ? "\\" + addend : base;
  }

  /** What must still be added to the kernel's result. */
  public long correction() {
    return isConstant() ? 0 : addend;
  }
}

package dev.footfall.internal.runtime.go;

import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.symbols.Binary;
import java.util.List;

/** Go's register convention, for the code in {@code [start, end)}. */
record GoConvention(Isa isa, long start, long end) implements CallingConvention {
  /** The offset of {@code stack.hi} in a goroutine, which Go's C code relies on too. */
  private static final int STACK_END = 8;

  /**
   * A Go program may hold C code too. Without symbols to tell them apart, all of it counts as Go.
   */
  static GoConvention of(Binary binary, Isa isa) {
    long end = binary.addressOf("runtime.etext");
    return new GoConvention(
        isa, binary.addressOf("runtime.text"), end == -1 ? Long.MAX_VALUE : end);
  }

  @Override
  public String language() {
    return "Go";
  }

  @Override
  public boolean covers(long address) {
    return address >= start && address < end;
  }

  @Override
  public List<String> argumentRegisters() {
    String names =
        isa == Isa.AARCH64
            ? "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15"
            : "ax bx cx di si r8 r9 r10 r11";
    return List.of(names.split(" ", -1));
  }

  @Override
  public boolean alwaysChainsFrames() {
    return true;
  }

  @Override
  public MovingStacks movingStacks() {
    return new MovingStacks(isa == Isa.AARCH64 ? "x28" : "r14", STACK_END, "runtime.morestack");
  }
}

package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.runtime.CallingConvention;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The general registers of a processor: the kernel's names for them, and what calls use them for.
 */
public enum Registers {
  X86_64("ax dx cx bx si di bp sp r8 r9 r10 r11 r12 r13 r14 r15 ip", "di si dx cx r8 r9", "ax"),
  AARCH64(
      "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 x20 x21 x22 x23 x24"
          + " x25 x26 x27 x28 x29 x30 sp pc",
      "x0 x1 x2 x3 x4 x5 x6 x7",
      "x0");

  /** A register, or its low {@code size} bytes. */
  record Named(Fetch fetch, int size) {}

  private static final List<String> X86_LEGACY =
      List.of("ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip");

  private final String inDwarfOrder;
  private final String arguments;
  private final String result;

  Registers(String inDwarfOrder, String arguments, String result) {
    this.inDwarfOrder = inDwarfOrder;
    this.arguments = arguments;
    this.result = result;
  }

  public static Registers of(Isa isa) {
    return isa == Isa.AARCH64 ? AARCH64 : X86_64;
  }

  public Fetch stackPointer() {
    return fetch("sp");
  }

  public Fetch result() {
    return fetch(result);
  }

  /** The canonical frame address at a function's first instruction, and again at its last. */
  public Fetch emptyFrame() {
    return stackPointer().plus(this == X86_64 ? Long.BYTES : 0);
  }

  /** An integer argument at a function's first instruction, counted from 1. */
  Fetch argument(int number, @Nullable CallingConvention convention) {
    List<String> names = convention == null ? split(arguments) : convention.argumentRegisters();
    if (number <= names.size()) {
      return fetch(names.get(number - 1));
    }
    if (convention != null) {
      throw new Unavailable("is not passed in a register; fetch it by name");
    }
    return emptyFrame().plus((long) Long.BYTES * (number - names.size() - 1)).load();
  }

  Fetch byDwarfNumber(long number) {
    List<String> names = split(inDwarfOrder);
    if (number < 0 || number >= names.size()) {
      throw new Unavailable(
          "is in a floating-point or vector register, which the kernel cannot fetch");
    }
    return fetch(names.get((int) number));
  }

  /** A register as the kernel or an assembler spells it, without a {@code %}. Null if unknown. */
  @Nullable Named named(String spelling) {
    String name = spelling.toLowerCase(Locale.ROOT);
    if (split(inDwarfOrder).contains(name) || name.equals(this == X86_64 ? "flags" : "pstate")) {
      return new Named(fetch(name), Long.BYTES);
    }
    return this == X86_64 ? x86Alias(name) : armAlias(name);
  }

  private static @Nullable Named x86Alias(String name) {
    if (name.matches("r([89]|1[0-5])[dwb]")) {
      int last = name.length() - 1;
      return new Named(fetch(name.substring(0, last)), 1 << "bwd".indexOf(name.charAt(last)));
    }
    for (String core : X86_LEGACY) {
      if (name.equals("r" + core) || name.equals("e" + core)) {
        return new Named(fetch(core), name.startsWith("r") ? Long.BYTES : Integer.BYTES);
      }
      if (name.equals(core.replace("x", "") + "l")) {
        return new Named(fetch(core), Byte.BYTES);
      }
    }
    return null;
  }

  private static @Nullable Named armAlias(String name) {
    if (name.matches("w([12]?\\d|30)")) {
      return new Named(fetch("x" + name.substring(1)), Integer.BYTES);
    }
    return switch (name) {
      case "fp" -> new Named(fetch("x29"), Long.BYTES);
      case "lr" -> new Named(fetch("x30"), Long.BYTES);
      default -> null;
    };
  }

  static Fetch fetch(String name) {
    return Fetch.of("%" + name);
  }

  private static List<String> split(String names) {
    return List.of(names.split(" ", -1));
  }
}

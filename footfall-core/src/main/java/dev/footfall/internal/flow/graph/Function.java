package dev.footfall.internal.flow.graph;

import dev.footfall.internal.dwarf.cfi.Fde;

/** A named range of code in a {@link CodeSpace}. */
public record Function(String name, long address, long size, Origin origin) {
  /** What says that this range is a function. */
  public enum Origin {
    /** A symbol, or whoever registered it. */
    SYMBOL,
    /** Call-frame information alone, so the name is made up. */
    FRAME_ENTRY,
    /** A JIT compiler. */
    GENERATED
  }

  /** The code of a frame entry, named after its link-time address. */
  public static Function unnamed(Fde fde, long bias) {
    return new Function(
        "sub_".concat(Long.toHexString(fde.start())),
        fde.start() + bias,
        fde.size(),
        Origin.FRAME_ENTRY);
  }

  public boolean contains(long candidate) {
    return Long.compareUnsigned(candidate - address, size) < 0;
  }

  /**
   * If the name marks a part that was split off a function, that function's name. Else this one's.
   */
  public String wholeName() {
    if (origin != Origin.SYMBOL) {
      return name;
    }
    int end = name.length();
    while (end > 0 && (Character.isDigit(name.charAt(end - 1)) || name.charAt(end - 1) == '.')) {
      end--;
    }
    int dot = name.lastIndexOf('.', end - 1);
    return switch (dot > 0 ? name.substring(dot + 1, end) : "") {
      case "cold", "warm", "eh", "__part" -> name.substring(0, dot);
      default -> name;
    };
  }
}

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

  /** Whether a name or a glob has only characters that the name of an {@link #unnamed} one has. */
  public static boolean mayMeanUnnamed(String query) {
    for (int i = 0; i < query.length(); i++) {
      if ("sub_0123456789abcdef*?".indexOf(query.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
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

  // Written out, because the generated methods cost tens of milliseconds on first use.
  @Override
  public boolean equals(Object other) {
    return other instanceof Function that
        && that.address == address
        && that.size == size
        && that.origin == origin
        && that.name.equals(name);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(address);
  }
}

package dev.footfall.internal.demangle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/**
 * Demangles Itanium C++ and Rust (legacy and v0) symbols, in llvm-cxxfilt's spelling.
 *
 * <p>Thread-safe. Nothing is thrown: a name that is not mangled, is malformed, or passes the limits
 * on depth, work or output comes back unchanged. A trailing {@code @plt} or symbol version is kept.
 */
public final class Demangler {
  /** A block's function starts with {@code ___Z}, and Mach-O adds one more underscore. */
  private static final int MOST_UNDERSCORES = 4;

  private static final char LAST_ASCII = 0x7f;

  private Demangler() {}

  /** The whole declaration, such as {@code void ns::f<int>(int) (.cold)}. */
  public static String demangle(String symbol) {
    return looksMangled(symbol) ? translate(symbol, Detail.DECLARATION) : symbol;
  }

  /**
   * The name of a profile frame, such as {@code ns::f<int>}: no return type, parameters,
   * qualifiers, clone suffix or Rust hash. What follows a C++ function's name is not read, so it
   * need not be valid. A compiled Java method becomes {@code pkg.Class.method}.
   */
  public static String functionName(String symbol) {
    if (looksMangled(symbol)) {
      return translate(symbol, Detail.NAME);
    }
    int end = versionStart(symbol);
    String method = JavaNames.methodName(symbol.substring(0, end));
    return method == null ? symbol : method.concat(symbol.substring(end));
  }

  /** The class whose virtual table {@code symbol} is, or null if it is no such table. */
  public static @Nullable String vtableType(String symbol) {
    if (!symbol.startsWith("_ZTV")) {
      return null;
    }
    String table = decode(symbol.substring(0, versionStart(symbol)), Detail.NAME);
    return table == null ? null : table.substring(ItaniumParser.VTABLE_FOR.length());
  }

  private static boolean looksMangled(String symbol) {
    int start = symbol.startsWith(".") ? 1 : 0;
    int at = start;
    while (at - start < MOST_UNDERSCORES && symbol.startsWith("_", at)) {
      at++;
    }
    return at > start && (symbol.startsWith("Z", at) || symbol.startsWith("_R", start));
  }

  private static String translate(String symbol, Detail detail) {
    // PowerPC marks a function's code, as opposed to its descriptor, with a leading dot.
    int start = symbol.startsWith(".") ? 1 : 0;
    int end = versionStart(symbol);
    String name = decode(symbol.substring(start, end), detail);
    if (name == null) {
      return symbol;
    }
    return symbol.substring(0, start).concat(name).concat(symbol.substring(end));
  }

  private static int versionStart(String symbol) {
    int at = symbol.indexOf('@');
    return at < 0 ? symbol.length() : at;
  }

  private static @Nullable String decode(String mangled, Detail detail) {
    try {
      if (mangled.startsWith("_R")) {
        return RustV0.demangle(mangled, detail);
      }
      if (!isAscii(mangled)) {
        // The length of an identifier counts its UTF-8 bytes.
        String bytes = new String(mangled.getBytes(UTF_8), ISO_8859_1);
        return new String(ItaniumParser.demangle(bytes, detail).getBytes(ISO_8859_1), UTF_8);
      }
      String rust = RustLegacy.demangle(mangled, detail);
      return rust != null ? rust : ItaniumParser.demangle(mangled, detail);
    } catch (Undecodable e) {
      return null;
    }
  }

  static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > LAST_ASCII) {
        return false;
      }
    }
    return true;
  }
}
